// The garbage of a steady frame with `each`, `eachChunk`, a kernel, triggers and rendering, in a page whose young
// generation is large enough that the heap's growth over a frame is all that the frame allocated.
import { FixedStep, f32, mut, system, World } from '@shoaljs/ecs-core'
import { Interpolated, Transform } from '@shoaljs/ecs-core/transform2d'
import { jobs, kernel } from '@shoaljs/ecs-jobs'
import { Collider, Velocity } from '@shoaljs/ecs-physics2d'
import { Sprite, startRenderer } from '@shoaljs/ecs-render-pixi'
import { seeded } from '../workloads.mjs'
import { listen } from './shoal-triggers.mjs'
import { createApp } from './sprites.mjs'

const swirl = system({
  name: 'swirl',
  group: FixedStep,
  setup: (world) => ({
    bodies: world.query(mut(Transform)),
    steer: kernel(world.query(mut(Velocity)), { turn: f32 }, (velocity, { turn }) => {
      velocity.x -= velocity.y * turn
      velocity.y += velocity.x * turn
    }),
  }),
  update({ dt }, { bodies, steer }) {
    steer({ turn: dt * 4 })
    bodies.each((body) => {
      body.rotation += dt
    })
    bodies.eachChunk(({ rotation }, { count }) => {
      for (let i = 0; i < count; i++) rotation[i] += dt
    })
  },
})

export async function frame({ count }) {
  const app = await createApp()
  const world = new World().use(jobs({ workers: 0 }))
  const touching = listen(world)
  const random = seeded(9)
  const side = Math.sqrt(count * 6.5)
  const place = () => (random() - 0.5) * side
  for (let i = 0; i < count; i++) {
    world.spawn(
      Transform({ x: place(), y: place() }),
      Interpolated,
      Collider,
      Velocity({ x: random() * 10 - 5 }),
      Sprite,
    )
  }
  const renderer = startRenderer(world.addSystems(swirl), { app, autoUpdate: false, zoom: 200 / side })
  await renderer.ready
  const run = () => {
    world.update(1 / 60)
    app.render()
  }
  for (let i = 0; i < 120; i++) run()
  if (!touching() || renderer.stats.sprites !== count) throw new Error('The frame has no overlaps, or skips sprites')
  return {
    sample() {
      for (;;) {
        const before = performance.memory.usedJSHeapSize
        for (let i = 0; i < 4; i++) run()
        const bytes = performance.memory.usedJSHeapSize - before
        // Less than nothing means that a collection fell inside.
        if (bytes >= 0) return bytes / 4
      }
    },
  }
}
