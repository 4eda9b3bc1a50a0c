import { type Drawing, drawAtlas } from '@shoaljs/ecs-render-pixi'

/** The corners of a cube seen from above one corner, clockwise from the top. */
const OUTLINE = Array.from({ length: 6 }, (_, k) => [Math.sin((k * Math.PI) / 3) / 2, -Math.cos((k * Math.PI) / 3) / 2])

/** The cube is drawn in greys, so that a tint gives it any colour. */
export const atlas = drawAtlas({
  cube: {
    width: 1.1,
    height: 1.1,
    draw(context) {
      context.strokeStyle = '#00000055'
      context.lineWidth = 0.03
      context.lineJoin = 'round'
      for (const [face, shade] of ['#bbbbbb', '#808080', '#ffffff'].entries()) {
        context.beginPath()
        context.moveTo(0, 0)
        for (const corner of [1, 2, 3]) {
          const [x, y] = OUTLINE[(2 * face + corner) % 6]
          context.lineTo(x, y)
        }
        context.closePath()
        context.fillStyle = shade
        context.fill()
        context.stroke()
      }
    },
  },
  pad: {
    width: 14,
    height: 14,
    draw(context) {
      const light = context.createRadialGradient(0, 0, 0, 0, 0, 7)
      light.addColorStop(0, '#ffb84d66')
      light.addColorStop(1, '#ffb84d00')
      context.fillStyle = light
      context.fillRect(-7, -7, 14, 14)
      context.strokeStyle = '#ffe2a8'
      for (const radius of [1.5, 2.3]) {
        context.lineWidth = 0.3 / radius
        context.beginPath()
        context.arc(0, 0, radius, 0, 2 * Math.PI)
        context.stroke()
      }
    },
  },
})

/** Grid lines five units apart, to read positions by. */
export const ground: Drawing = {
  width: 5,
  height: 5,
  draw(context) {
    context.strokeStyle = '#ffffff12'
    context.lineWidth = 0.1
    context.strokeRect(-2.5, -2.5, 5, 5)
  },
}
