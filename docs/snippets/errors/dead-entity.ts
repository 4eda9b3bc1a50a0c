import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
const prey = world.spawn(Health)
world.destroy(prey)
attempt(() => world.get(prey, Health))

// Mended:
console.log(world.tryGet(prey, Health)?.points ?? 'gone')

// Output:
// [DEAD_ENTITY] world.get(): entity #1 is dead. Check world.isAlive(entity) first.
// gone
