import { component, FixedStep, f32, mut, system, u16, World } from '@shoaljs/ecs-core'
import { Interpolated, Transform, transform2d } from '@shoaljs/ecs-core/transform2d'

/** The box reaches this far from its centre. */
export const WALL = 10

export const Ball = component('Ball', { speedX: f32, speedY: f32, radius: f32, hue: u16 })

const bounce = system({
  name: 'bounce',
  group: FixedStep,
  setup: (world) => ({ balls: world.query(mut(Transform), mut(Ball)) }),
  update({ dt }, { balls }) {
    balls.each((transform, ball) => {
      transform.x += ball.speedX * dt
      transform.y += ball.speedY * dt
      const room = WALL - ball.radius
      if (Math.abs(transform.x) > room) ball.speedX = -Math.sign(transform.x) * Math.abs(ball.speedX)
      if (Math.abs(transform.y) > room) ball.speedY = -Math.sign(transform.y) * Math.abs(ball.speedY)
    })
  },
})

export function createWorld(): World {
  const world = new World({ fixedDt: 1 / 20 }).use(transform2d()).addSystems(bounce)
  const { random } = world
  for (let i = 0; i < 200; i++) {
    const speeds = { speedX: random.range(-5, 5), speedY: random.range(-5, 5) }
    world.spawn(Transform, Interpolated, Ball({ ...speeds, radius: random.range(0.1, 0.5), hue: random.int(160, 260) }))
  }
  return world
}
