import { Presentation, system } from '@shoaljs/ecs-core'
import { Interpolated, Transform } from '@shoaljs/ecs-core/transform2d'
import { Ball, createWorld, WALL } from './balls.ts'

export function start(canvas: HTMLCanvasElement): void {
  const context = canvas.getContext('2d') as CanvasRenderingContext2D

  const draw = system({
    name: 'draw',
    group: Presentation,
    setup: (world) => ({ balls: world.query(Transform, Interpolated, Ball) }),
    update({ time }, { balls }) {
      // Setting the size also clears the canvas.
      canvas.width = canvas.clientWidth * devicePixelRatio
      canvas.height = canvas.clientHeight * devicePixelRatio
      const zoom = Math.min(canvas.width, canvas.height) / (2 * WALL)
      context.setTransform(zoom, 0, 0, zoom, canvas.width / 2, canvas.height / 2)

      balls.each((now, before, ball) => {
        const x = before.ready ? before.x + (now.x - before.x) * time.alpha : now.x
        const y = before.ready ? before.y + (now.y - before.y) * time.alpha : now.y
        context.fillStyle = `hsl(${ball.hue} 80% 65%)`
        context.beginPath()
        context.arc(x, y, ball.radius, 0, 2 * Math.PI)
        context.fill()
      })
    },
  })

  const world = createWorld().addSystems(draw)
  let last: number | undefined
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame)
    const seconds = (now - (last ?? now)) / 1000
    last = now
    world.update(seconds)
  })
}
