import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
world.dispose()
attempt(() => world.spawn(Health))

// Mended:
console.log(new World().spawn(Health))

// Output:
// [DISPOSED] world.spawn(): this world was disposed. Make a new World.
// 1
