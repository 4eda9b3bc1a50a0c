import { FixedStep, mut, system, World } from '@shoaljs/ecs-core'
import { Interpolated, Transform, teleport, transform2d } from '@shoaljs/ecs-core/transform2d'

const drift = system({
  name: 'drift',
  group: FixedStep,
  setup: (world) => ({ things: world.query(mut(Transform)) }),
  update: (_, { things }) => things.each((pose) => pose.x++),
})

const world = new World({ fixedDt: 0.1 }).use(transform2d()).addSystems(drift)
const ball = world.spawn(Transform, Interpolated)

function drawnX(): number {
  const [before, now] = [world.get(ball, Interpolated), world.get(ball, Transform)]
  return before.ready ? before.x + (now.x - before.x) * world.time.alpha : now.x
}

world.update(0.25)
console.log(drawnX().toFixed(1))
teleport(world, ball, { x: 100 })
console.log(drawnX().toFixed(1))

// Output:
// 1.5
// 100.0
