import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
const commands = world.createCommands()
commands.spawn(Health)
attempt(() => world.snapshot())

// Mended:
commands.playback()
world.restore(world.snapshot())
console.log(world.query(Health).count)

// Output:
// [PENDING_COMMANDS] world.snapshot(): some commands have not been played back, and would be lost. Call it between frames or first in a group, and play back or clear your own command buffers.
// 1
