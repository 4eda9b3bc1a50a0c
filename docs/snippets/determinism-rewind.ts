import { component, cos, FixedStep, f32, system, World } from '@shoaljs/ecs-core'

const Position = component('Position', { x: f32 })

const rain = system({
  name: 'rain',
  group: FixedStep,
  update({ world, commands }) {
    commands.spawn(Position({ x: cos(world.random.range(0, Math.PI)) }))
  },
})

const world = new World({ seed: 7 }).addSystems(rain)
const start = world.snapshot()

function playOneSecond(rate: number): string {
  world.restore(start)
  for (let frame = 0; frame < rate; frame++) world.update(1 / rate)
  return world.hash()
}

console.log(playOneSecond(30) === playOneSecond(144), world.query(Position).count)

// Output:
// true 60
