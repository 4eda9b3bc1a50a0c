import { FixedStep, system, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const hurry = system({ name: 'hurry', update: () => world.update(world.fixedDt) })
attempt(() => world.addSystems(hurry).update(0))

// Mended:
world.removeSystems(hurry)
world.addSystems(system({ name: 'hurry', update: () => world.runGroup(FixedStep) })).update(0)
console.log(world.time.tick)

// Output:
// [REENTRANT] System "hurry" threw: world.update() was called from system "hurry". To run a group again, use world.runGroup.
// 1
