import { i32, singleton, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const Score = singleton('Score', { points: i32 })
attempt(() => world.getSingleton(Score))

// Mended:
world.setSingleton(Score)
console.log(world.getSingleton(Score))

// Output:
// [MISSING_SINGLETON] world.getSingleton(): Score is not set. Set it first, or list it in the system's requires.
// { points: 0 }
