import { system, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const music = system({ name: 'music', update: () => console.log('playing') })
attempt(() => world.enableSystem(music))

// Mended:
world.addSystems(music).update(0)

// Output:
// [UNKNOWN_SYSTEM] world.enableSystem(): system "music" is not in this world. Add it first.
// playing
