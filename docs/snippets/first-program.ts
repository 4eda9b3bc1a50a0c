import { component, FixedStep, f32, mut, system, World } from '@shoaljs/ecs-core'
import { jobs, kernel } from '@shoaljs/ecs-jobs'

const Position = component('Position', { x: f32, y: f32 })
const Velocity = component('Velocity', { x: f32, y: f32 })

const move = system({
  name: 'move',
  group: FixedStep,
  // A kernel is a plain function, compiled to WebAssembly SIMD when the program starts.
  setup: (world) =>
    kernel(world.query(mut(Position), Velocity), { dt: f32 }, (pos, vel, { dt }) => {
      pos.x += vel.x * dt
      pos.y += vel.y * dt
    }),
  update: ({ dt }, advance) => advance({ dt }),
})

const world = new World({ fixedDt: 1 / 64 }).use(jobs()).addSystems(move)
const [fish] = world.spawnMany(100_000, Position, Velocity({ x: 2, y: 1 }))
for (let frame = 0; frame < 64; frame++) world.update(1 / 64)
console.log(world.get(fish, Position))

// Output:
// { x: 2, y: 1 }
