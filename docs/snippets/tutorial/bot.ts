import { Transform } from '@shoaljs/ecs-core/transform2d'
import { inputOf } from '@shoaljs/ecs-render-pixi/headless'
import { Enemy } from './enemies.ts'
import { createGame } from './game.ts'
import { Score } from './hits.ts'

const world = createGame(1)
const input = inputOf(world)
const enemies = world.query(Enemy)

// Half a minute of standing still and firing four times a second.
for (let step = 0; step < 30 * 60; step++) {
  if (step % 15 === 0 && !enemies.isEmpty) {
    const { x, y } = world.get(enemies.toArray()[0], Transform)
    input.movePointer({ x, y })
    input.tap('MouseLeft')
  }
  world.update(1 / 60)
}
console.log('score', world.getSingleton(Score).points)

// Output:
// score 32
