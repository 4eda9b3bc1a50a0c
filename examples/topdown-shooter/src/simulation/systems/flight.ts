import { f32, mut, system } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { kernel } from '@shoaljs/ecs-jobs'
import { Flight } from '../components.ts'
import { Act } from '../groups.ts'

/** Moves bullets and particles. */
export const fly = system({
  name: 'fly',
  group: Act,
  setup: (world) => ({
    move: kernel(world.query(mut(Transform), mut(Flight)), { dt: f32 }, (pose, flight, { dt }) => {
      pose.x += flight.x * dt
      pose.y += flight.y * dt
      flight.x *= 1 - flight.drag * dt
      flight.y *= 1 - flight.drag * dt
    }),
  }),
  update: ({ dt }, { move }) => move({ dt }),
})
