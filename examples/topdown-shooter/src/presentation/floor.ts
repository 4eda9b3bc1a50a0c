import { randomFromIndex } from '@shoaljs/ecs-core'
import type { Drawing } from '@shoaljs/ecs-render-pixi'
import { circle, halo, patch } from './brush.ts'

const TILES = 6
const TILE = 3
const SHADES = ['#141833', '#161b39', '#131730', '#181d3d']

/** Deck plates, some with a vent or a lamp, in a pattern that repeats without a seam. */
export const floor: Drawing = {
  width: TILES * TILE,
  height: TILES * TILE,
  draw(context) {
    const random = randomFromIndex(7)
    const corner = (-TILES * TILE) / 2
    patch(context, `M${corner} ${corner}h99v99h-99z`, '#0b0d1f')
    for (let tile = 0; tile < TILES * TILES; tile++) {
      context.save()
      context.translate(corner + (tile % TILES) * TILE, corner + Math.floor(tile / TILES) * TILE)
      patch(context, 'M.25 .05H2.75L2.95 .25V2.75L2.75 2.95H.25L.05 2.75V.25z', random.pick(SHADES))
      patch(context, 'M.25 .05H2.75L2.8 .1H.2z', '#ffffff10')
      for (const x of [0.36, 2.64]) for (const y of [0.36, 2.64]) patch(context, circle(x, y, 0.05), '#2a3160')
      const detail = random.next()
      if (detail < 0.14) for (let y = 1; y < 2; y += 0.22) patch(context, `M.9 ${y}h1.2v.1h-1.2z`, '#0b0d1f')
      else if (detail < 0.22) {
        halo(context, 1.5, 1.5, 1.3, { 0: '#3f6cff26', 1: '#3f6cff00' })
        patch(context, 'M1.2 1.46h.6v.08h-.6zM1.46 1.2h.08v.6h-.08z', '#3350a8')
      } else if (detail < 0.34) patch(context, 'M.8 .8h1.4v1.4h-1.4zM.85 .85v1.3h1.3v-1.3z', '#1f254b')
      context.restore()
    }
  },
}
