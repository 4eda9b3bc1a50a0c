import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
const rock = world.spawn()
attempt(() => world.set(rock, Health, { points: 1 }))

// Mended:
world.add(rock, Health({ points: 1 }))
console.log(world.get(rock, Health))

// Output:
// [MISSING_COMPONENT] world.set(): #1 has no Health. Add it first, or check world.has(entity, Health).
// { points: 1 }
