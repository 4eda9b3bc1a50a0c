import { f32, mut, system } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { kernel } from '@shoaljs/ecs-jobs'
import { Enemy, Goal, Reach } from '../components.ts'
import { Act } from '../groups.ts'
import { ENEMY } from '../tuning.ts'

/** Tells each enemy where its target is. Neighbouring rows with one target share one lookup. */
export const trackTargets = system({
  name: 'trackTargets',
  group: Act,
  setup: (world) => ({ enemies: world.query(Enemy, mut(Goal)) }),
  update({ world }, { enemies }) {
    enemies.eachChunk(({ target }, goal, { count }) => {
      for (let start = 0, end = 0; start < count; start = end) {
        while (end < count && target[end] === target[start]) end++
        const pose = world.tryGet(target[start], Transform)
        goal.alive.fill(pose ? 1 : 0, start, end)
        goal.x.fill(pose?.x ?? 0, start, end)
        goal.y.fill(pose?.y ?? 0, start, end)
      }
    })
  },
})

/** Turns each enemy to its target, and closes in until the target is within reach. */
export const chase = system({
  name: 'chase',
  group: Act,
  setup: (world) => ({
    closeIn: kernel(world.query(mut(Transform), Goal, Reach), { stride: f32 }, (pose, goal, reach, { stride }) => {
      const dx = goal.x - pose.x
      const dy = goal.y - pose.y
      const distance = Math.sqrt(dx * dx + dy * dy)
      if (!goal.alive || distance === 0) return
      const travel = Math.min(stride, Math.max(distance - reach.distance, 0))
      pose.x += (dx / distance) * travel
      pose.y += (dy / distance) * travel
      pose.rotation = Math.atan2(dy, dx)
    }),
  }),
  update: ({ dt }, { closeIn }) => closeIn({ stride: ENEMY.speed * dt }),
})
