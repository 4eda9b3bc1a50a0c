import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
attempt(() => world.spawnMany(20_000_000, Health))

// Mended:
console.log(world.spawnMany(20_000, Health).length)

// Output:
// [LIMIT] world.spawnMany(): a world holds 16777215 entities at most. Destroy some first.
// 20000
