import { World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { Body, Collider, physics2d, Velocity } from '@shoaljs/ecs-physics2d'

const world = new World().use(physics2d())
world.spawn(Transform({ x: 5.5 }), Collider({ shape: 'box', width: 1, height: 10 }), Body({ static: true }))
const crate = world.spawn(Transform({ x: 2 }), Collider({ shape: 'box' }), Body({ mass: 2 }))
const player = world.spawn(Transform, Collider, Body, Velocity)

for (let frame = 0; frame < 300; frame++) {
  world.set(player, Velocity, { x: 4 })
  world.update(1 / 60)
}

console.log('player', world.get(player, Transform).x.toFixed(1))
console.log('crate', world.get(crate, Transform).x.toFixed(1))

// Output:
// player 3.5
// crate 4.5
