import type { Entity, World } from '@shoaljs/ecs-core'
import { Interpolated, Transform } from '@shoaljs/ecs-core/transform2d'

/** Where something is drawn. */
export interface Pose {
  x: number
  y: number
  rotation: number
  scaleX: number
  scaleY: number
}

const TURN = 2 * Math.PI

/** The angle `alpha` of the way from one to the other, the short way round. */
export function turnBetween(from: number, to: number, alpha: number): number {
  const turn = to - from
  return from + (turn - TURN * Math.floor(turn / TURN + 0.5)) * alpha
}

/** Reads the drawn pose of single entities: between their last two steps if they are `Interpolated`. */
export class Poses {
  /** How far the picture is from the step before to the latest. */
  alpha = 1
  private readonly pose: Pose = { x: 0, y: 0, rotation: 0, scaleX: 1, scaleY: 1 }
  private readonly world: World
  private readonly now
  private readonly before

  constructor(world: World) {
    this.world = world
    this.now = world.lookup(Transform)
    this.before = world.lookup(Interpolated)
  }

  /** The pose, in an object that the next call reuses; nothing if the entity is dead or has no `Transform`. */
  of(entity: Entity): Pose | undefined {
    const { world, now, before, pose, alpha } = this
    if (!world.has(entity, Transform)) return undefined
    pose.x = now.x.get(entity)
    pose.y = now.y.get(entity)
    pose.rotation = now.rotation.get(entity)
    pose.scaleX = now.scaleX.get(entity)
    pose.scaleY = now.scaleY.get(entity)
    if (world.has(entity, Interpolated) && before.ready.get(entity) && world.isEnabled(entity, Interpolated)) {
      pose.x += (before.x.get(entity) - pose.x) * (1 - alpha)
      pose.y += (before.y.get(entity) - pose.y) * (1 - alpha)
      pose.rotation = turnBetween(pose.rotation, before.rotation.get(entity), 1 - alpha)
    }
    return pose
  }
}

/** A point of the world, as seen from a pose. */
export function toLocal(pose: Pose, x: number, y: number): { x: number; y: number } {
  const cos = Math.cos(pose.rotation)
  const sin = Math.sin(pose.rotation)
  const dx = x - pose.x
  const dy = y - pose.y
  return { x: (dx * cos + dy * sin) / pose.scaleX, y: (dy * cos - dx * sin) / pose.scaleY }
}
