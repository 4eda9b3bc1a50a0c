import { Parent, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const horse = world.spawn()
const rider = world.spawn(Parent({ entity: horse }))
attempt(() => world.add(horse, Parent({ entity: rider })))

// Mended:
world.remove(rider, Parent)
world.add(horse, Parent({ entity: rider }))
console.log(world.children(rider))

// Output:
// [HIERARCHY_CYCLE] world.add(): Parent#2 as the parent of #1 would make it its own ancestor. Remove the other Parent first.
// [ 1 ]
