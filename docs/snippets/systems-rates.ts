import { FixedStep, group, system, World } from '@shoaljs/ecs-core'

const Thinking = group({ name: 'Thinking', parent: FixedStep, fixedDt: 0.25 })

const think = system({
  name: 'think',
  group: Thinking,
  update: ({ dt, time }) => console.log(`thought ${time.tick} at ${time.elapsed} s, dt ${dt}`),
})

const world = new World().addSystems(think)
for (let frame = 0; frame < 72; frame++) world.update(1 / 144)
console.log(world.time.tick, 'steps')

// Output:
// thought 1 at 0.25 s, dt 0.25
// thought 2 at 0.5 s, dt 0.25
// 30 steps
