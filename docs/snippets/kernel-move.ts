import { component, f32, mut, system, World } from '@shoaljs/ecs-core'
import { jobs, kernel } from '@shoaljs/ecs-jobs'

const Position = component('Position', { x: f32, y: f32 })
const Velocity = component('Velocity', { x: f32, y: f32 })

const movement = system({
  name: 'movement',
  setup: (world) => ({
    move: kernel(world.query(mut(Position), Velocity), { dt: f32 }, (pos, vel, { dt }) => {
      pos.x += vel.x * dt
      pos.y += vel.y * dt
    }),
  }),
  update({ dt }, { move }) {
    move({ dt })
  },
})

const world = new World().use(jobs()).addSystems(movement)
const [first] = world.spawnMany(100_000, Position, Velocity({ x: 16, y: -8 }))
world.update(0.125)

const { x, y } = world.get(first, Position)
console.log(x, y)
world.dispose()
// Output:
// 2 -1
