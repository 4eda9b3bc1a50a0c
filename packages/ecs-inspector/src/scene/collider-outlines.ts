// The physics package is not imported: its `Collider` is found among the world's definitions, by name and fields.

import type { Definition, Field, World } from '@shoaljs/ecs-core'
import { definitionsOf } from '@shoaljs/ecs-core/inspect'
import { Transform } from '@shoaljs/ecs-core/transform2d'

const FIELDS = ['shape', 'radius', 'width', 'height', 'offsetX', 'offsetY'] as const

/** More outlines than this would hide the game, and take longer to draw than it does. */
export const MOST_OUTLINES = 3000

/** As much of the physics package's `Collider` as an outline needs. */
export type ColliderType = Definition<'component', Record<(typeof FIELDS)[number], Field<unknown, Float32Array>>>

/** The world's `Collider`, if it has met one, and `Transform` too. */
export function colliderOf(world: World): ColliderType | undefined {
  const types = definitionsOf(world)
  const type = types.find(({ name, kind }) => name === 'Collider' && kind === 'component')
  const fits = type?.fields.shape?.values && FIELDS.every((name) => name in type.fields)
  return fits && types.includes(Transform) ? (type as ColliderType) : undefined
}

/** The outlines of the colliders that reach into an area of the world, in world units, and how many there are. */
export function outlineColliders(world: World, type: ColliderType, area: DOMRect): { path: Path2D; count: number } {
  const path = new Path2D()
  const box = type.fields.shape.values?.indexOf('box')
  const { left, right, top, bottom } = area
  let count = 0
  world.query(Transform, type).eachChunk((pose, collider, chunk) => {
    const { shape, radius, width, height, offsetX, offsetY } = collider
    for (let row = 0; row < chunk.count && count <= MOST_OUTLINES; row++) {
      const isBox = shape[row] === box
      const scaleX = pose.scaleX[row]
      const scaleY = pose.scaleY[row]
      const scale = Math.max(Math.abs(scaleX), Math.abs(scaleY))
      const size = isBox ? width[row] + height[row] : radius[row]
      const reach = (size + Math.abs(offsetX[row]) + Math.abs(offsetY[row])) * scale
      const x = pose.x[row]
      const y = pose.y[row]
      if (!(size >= 0 && x + reach > left && x - reach < right && y + reach > top && y - reach < bottom)) continue
      if (++count > MOST_OUTLINES) break

      const cos = Math.cos(pose.rotation[row])
      const sin = Math.sin(pose.rotation[row])
      const corner = (alongX: number, alongY: number): [number, number] => {
        const dx = (offsetX[row] + alongX * width[row]) * scaleX
        const dy = (offsetY[row] + alongY * height[row]) * scaleY
        return [x + dx * cos - dy * sin, y + dx * sin + dy * cos]
      }
      if (isBox) {
        path.moveTo(...corner(-0.5, -0.5))
        path.lineTo(...corner(0.5, -0.5))
        path.lineTo(...corner(0.5, 0.5))
        path.lineTo(...corner(-0.5, 0.5))
        path.lineTo(...corner(-0.5, -0.5))
      } else {
        const [centreX, centreY] = corner(0, 0)
        path.moveTo(centreX + size * scale, centreY)
        path.arc(centreX, centreY, size * scale, 0, 2 * Math.PI)
      }
    }
  })
  return { path, count }
}
