import { group, tag, World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { physics2d, Velocity } from '@shoaljs/ecs-physics2d'

const Predicted = group({ name: 'Predicted', fixedDt: 1 / 4, manual: true })
const Simulated = tag('Simulated')

const world = new World().use(physics2d({ group: Predicted, only: Simulated }))
const mine = world.spawn(Transform, Velocity({ x: 4 }), Simulated)
const theirs = world.spawn(Transform, Velocity({ x: 4 }))

for (let step = 0; step < 3; step++) world.runGroup(Predicted)
console.log(world.get(mine, Transform).x, world.get(theirs, Transform).x)

// Output:
// 3 0
