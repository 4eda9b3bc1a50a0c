import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
attempt(() => world.spawn(Health({ points: 5 / 2 })))

// Mended:
console.log(world.get(world.spawn(Health({ points: Math.round(5 / 2) })), Health))

// Output:
// [INVALID_VALUE] Health(): Health.points must be a whole number from -2147483648 to 2147483647, not 2.5.
// { points: 3 }
