// Plays the shooter until a worker has done some of the horde's rows, and prints what happened. The world is not
// disposed: idle workers must let the process end.
import { ShoalError, World } from '@shoaljs/ecs-core'
import { load } from '@shoaljs/ecs-core/save'
import { jobs, jobsOf } from '@shoaljs/ecs-jobs'
import { physics2d } from '@shoaljs/ecs-physics2d'
import { createGame } from '../src/simulation/index.ts'

const game = createGame({ horde: 20_000, workers: 1 })
const status = jobsOf(game.world)
game.input.press('KeyJ')
while (!(status?.workerRows && game.status.score)) {
  game.world.update(game.world.fixedDt)
  await new Promise((resume) => setTimeout(resume))
}

/** A second copy of core would have a ShoalError of its own. */
function throwsCoreError(misuse: () => unknown): boolean {
  try {
    misuse()
    return false
  } catch (error) {
    return error instanceof ShoalError
  }
}

const misuses = [
  () => load(new World(), new Uint8Array(1)),
  () => jobs({ workers: -1 }),
  () => physics2d({ cellSize: -1 }),
]

console.log(JSON.stringify({ mode: game.mode, enemies: game.status.enemies, oneCore: misuses.every(throwsCoreError) }))
