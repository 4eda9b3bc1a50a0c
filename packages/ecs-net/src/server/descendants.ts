import { cos, type Entity, sin, type World } from '@shoaljs/ecs-core'
import { LocalTransform, Transform } from '@shoaljs/ecs-core/transform2d'
import type { Overlay } from '../state/overlay.ts'

/**
 * Places an entity's descendants as `propagateTransforms` would, but in an overlay, which can be taken back.
 * That function itself would also move everybody else's children, on the server alone.
 */
export function placeDescendants(world: World, root: Entity, overlay: Overlay): void {
  const pose = world.lookup(Transform)
  const parents = [root]
  for (const parent of parents) {
    const above = world.tryGet(parent, Transform)
    if (!above) continue
    const { x, y, rotation, scaleX, scaleY } = above
    for (const child of world.children(parent)) {
      if (!world.isEnabled(child, LocalTransform) || !world.has(child, Transform)) continue
      const local = world.get(child, LocalTransform)
      const [dx, dy] = [local.x * scaleX, local.y * scaleY]
      overlay.set(child, Transform, pose.x, x + dx * cos(rotation) - dy * sin(rotation))
      overlay.set(child, Transform, pose.y, y + dx * sin(rotation) + dy * cos(rotation))
      overlay.set(child, Transform, pose.rotation, rotation + (scaleX * scaleY < 0 ? -local.rotation : local.rotation))
      overlay.set(child, Transform, pose.scaleX, scaleX * local.scaleX)
      overlay.set(child, Transform, pose.scaleY, scaleY * local.scaleY)
      parents.push(child)
    }
  }
}
