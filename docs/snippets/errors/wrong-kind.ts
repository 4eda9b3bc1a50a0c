import { i32, singleton, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const Score = singleton('Score', { points: i32 })
// @ts-expect-error: TypeScript refuses this too.
attempt(() => world.spawn(Score))

// Mended:
world.setSingleton(Score)
console.log(world.hasSingleton(Score))

// Output:
// [WRONG_KIND] world.spawn() does not take the singleton Score. Use it with world.getSingleton and world.setSingleton.
// true
