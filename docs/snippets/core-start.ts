import { component, FixedStep, f32, mut, system, World } from '@shoaljs/ecs-core'

const Position = component('Position', { x: f32, y: f32 })
const Velocity = component('Velocity', { x: f32, y: f32 })

const move = system({
  name: 'move',
  group: FixedStep,
  setup: (world) => ({ movers: world.query(mut(Position), Velocity) }),
  update({ dt }, { movers }) {
    movers.each((position, velocity) => {
      position.x += velocity.x * dt
      position.y += velocity.y * dt
    })
  },
})

const world = new World().addSystems(move)
const fish = world.spawn(Position, Velocity({ x: 30 }))
for (let frame = 0; frame < 60; frame++) world.update(1 / 60)
console.log(world.get(fish, Position))

// Output:
// { x: 30, y: 0 }
