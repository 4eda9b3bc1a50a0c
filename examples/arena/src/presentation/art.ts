// All pictures, drawn in code. Ships and bolts are pale, so that a tint gives them their player's colour.

import { drawAtlas } from '@shoaljs/ecs-render-pixi'
import { FIELD, PLAYER_COLORS } from '../simulation/tuning.ts'

type Context = CanvasRenderingContext2D

const TURN = 2 * Math.PI
const JELLY_IMAGES = 12

export const JELLY_COLOR = 0xff5fae
export const LAYERS = { wall: 1, pillar: 2, jelly: 3, bolt: 4, ship: 5, spark: 6, label: 7 }

export const colorOf = (client: number) => PLAYER_COLORS[(client - 1) % PLAYER_COLORS.length]

function disc(context: Context, x: number, y: number, radius: number, fill: string | CanvasGradient) {
  context.beginPath()
  context.arc(x, y, radius, 0, TURN)
  context.fillStyle = fill
  context.fill()
}

function shade(context: Context, radius: number, ...stops: string[]) {
  const gradient = context.createRadialGradient(0, 0, 0, 0, 0, radius)
  for (const [i, color] of stops.entries()) gradient.addColorStop(i / (stops.length - 1), color)
  return gradient
}

function shape(context: Context, path: string, fill: string) {
  context.fillStyle = fill
  context.fill(new Path2D(path))
}

function drawShip(context: Context) {
  disc(context, 0, 0, 1, shade(context, 1, '#fff6', '#fff2', '#fff0'))
  shape(context, 'M-.3 0 L-.85 -.4 Q-.62 0 -.85 .4Z', '#aab')
  shape(context, 'M.15 -.3 L-.35 -.68 L-.25 0 L-.35 .68 L.15 .3Z', '#889')
  shape(context, 'M.3 -.09 H.78 V.09 H.3Z', '#ccd')
  shape(context, 'M.6 0 C.45 -.55 -.35 -.5 -.55 0 C-.35 .5 .45 .55 .6 0Z', '#fff')
  disc(context, 0.12, 0, 0.2, '#123')
  disc(context, 0.18, -0.06, 0.06, '#fff')
}

function drawJelly(context: Context, image: number) {
  const phase = (image / JELLY_IMAGES) * TURN
  disc(context, 0, 0, 0.85, shade(context, 0.85, '#ff5fae70', '#ff5fae28', '#ff5fae00'))
  context.strokeStyle = '#ff8cc6b0'
  context.lineWidth = 0.07
  context.lineCap = 'round'
  for (const x of [-0.3, -0.1, 0.1, 0.3]) {
    const sway = 0.13 * Math.sin(phase + x * 6)
    context.stroke(new Path2D(`M${x} .2 Q${x + sway} .45 ${x - sway} ${0.74 - Math.abs(x) / 3}`))
  }
  context.scale(1 + 0.06 * Math.sin(phase), 1 - 0.06 * Math.sin(phase))
  context.fillStyle = shade(context, 0.6, '#ffc4e2', '#ff5fae', '#c42a86')
  context.fill(new Path2D('M-.5 .2 C-.6 -.72 .6 -.72 .5 .2 Q.33 .38 .17 .24 Q0 .4 -.17 .24 Q-.33 .38 -.5 .2Z'))
  for (const side of [-1, 1])
    shape(context, `M${side * 0.07} -.02 L${side * 0.3} -.15 q0 .24 ${side * -0.23} .13Z`, '#3a0524')
}

function drawPillar(context: Context) {
  const radius = FIELD.pillarRadius
  disc(context, 0, 0, radius + 0.45, shade(context, radius + 0.45, '#000a', '#000a', '#000a', '#0000'))
  disc(context, 0, 0, radius, '#1d4a63')
  disc(context, 0, 0, radius - 0.14, shade(context, radius, '#1b4158', '#10293b'))
  for (let i = 0; i < 26; i++) {
    const distance = 0.19 * Math.sqrt(i + 0.5)
    disc(
      context,
      Math.cos(i * 2.4) * distance,
      Math.sin(i * 2.4) * distance,
      0.11 - i / 450,
      i % 3 ? '#2c7488' : '#59d6c4',
    )
  }
}

function drawRing(context: Context) {
  disc(context, 0, 0, 1, shade(context, 1, '#fff0', '#fff0', '#fff1', '#fff2', '#fff4', '#fffd', '#fff0'))
}

function drawBolt(context: Context) {
  context.scale(2.6, 1)
  disc(context, 0, 0, 0.26, shade(context, 0.26, '#fff', '#fffe', '#fff4', '#fff0'))
}

export const drawPictures = () =>
  drawAtlas(
    {
      ship: { width: 2, height: 2, draw: drawShip },
      jelly: { width: 1.8, height: 1.8, images: JELLY_IMAGES, draw: drawJelly },
      pillar: { width: 3.6, height: 3.6, draw: drawPillar },
      bolt: { width: 1.4, height: 0.6, draw: drawBolt },
      ring: { width: 2, height: 2, draw: drawRing },
      spark: { width: 1, height: 1, draw: (c) => disc(c, 0, 0, 0.5, shade(c, 0.5, '#fff', '#fff8', '#fff0')) },
    },
    { pixelsPerUnit: 96 },
  )

export const floor = {
  width: 4,
  height: 4,
  draw(context: Context) {
    context.fillStyle = '#081b2c'
    context.fillRect(-2, -2, 4, 4)
    context.strokeStyle = '#0e2a41'
    context.lineWidth = 0.05
    for (let y = -2.5; y < 3; y++) context.stroke(new Path2D(`M-2 ${y} q1 -.5 2 0 t2 0`))
    for (const [x, y] of [
      [-1.3, -1.1],
      [0.6, 0.1],
      [1.4, -1.8],
      [-0.5, 1.2],
    ])
      disc(context, x, y, 0.05, '#17435e')
  },
}
