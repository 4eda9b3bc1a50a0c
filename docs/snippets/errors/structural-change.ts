import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
const living = world.query(Health)
world.spawn(Health)
attempt(() => living.each((_, entity) => world.destroy(entity)))

// Mended:
const commands = world.createCommands()
living.each((_, entity) => commands.destroy(entity))
commands.playback()
console.log(living.count)

// Output:
// [STRUCTURAL_CHANGE] world.destroy(Health#1) was called while a query iterates. Use commands.destroy(), which waits until the group ends.
// 0
