import { type Entity, optional, ShoalError, type World } from '@shoaljs/ecs-core'
import { Interpolated, Transform } from '@shoaljs/ecs-core/transform2d'
import type { Container } from 'pixi.js'
import { badArgument, shown } from '../arguments.ts'
import type { Area } from '../camera.ts'
import { Sprite, SpriteAnimation } from '../components.ts'
import { frameName } from '../frame-id.ts'
import { depthOf, type PickVisitor } from '../layers.ts'
import { type Pose, type Poses, toLocal } from '../pose.ts'
import type { Atlas } from './atlas.ts'
import { Batches } from './batches.ts'
import { ImageTable } from './image-table.ts'
import { imageAt, type Pass } from './pass.ts'

/** Returns `atlas` if it is one. */
export function checkAtlas(what: string, atlas: Atlas): Atlas {
  if (!(atlas?.frames instanceof Map)) throw badArgument(what, atlas, 'what drawAtlas() or textureAtlas() returned')
  return atlas
}

/** Draws every entity that has a `Sprite` and a `Transform`. */
export class Sprites {
  private readonly query
  private readonly pass: Pass = { left: 0, top: 0, right: 0, bottom: 0, alpha: 1, time: 0, full: 0, missing: 0 }
  private images: ImageTable
  private batches: Batches
  private atlases: readonly Atlas[]
  private readonly reportedFrames = new Set([0])
  private readonly parent: Container
  private readonly report: (error: unknown) => void

  constructor(world: World, parent: Container, atlases: readonly Atlas[], report: (error: unknown) => void) {
    this.parent = parent
    this.report = report
    this.atlases = atlases
    this.images = new ImageTable(atlases)
    this.batches = new Batches(parent, this.images)
    this.query = world.query(Transform, Sprite, optional(Interpolated), optional(SpriteAnimation))
  }

  get drawn(): { sprites: number; batches: number } {
    return this.batches.drawn
  }

  addAtlas(atlas: Atlas): () => void {
    this.useAtlases([...this.atlases, checkAtlas('renderer.addAtlas: the atlas', atlas)])
    let removed = false
    return () => {
      if (!removed && this.atlases.includes(atlas)) this.useAtlases(this.atlases.filter((other) => other !== atlas))
      removed = true
    }
  }

  draw(visible: Area, alpha: number, time: number): void {
    const { pass } = this
    if (this.batches.isWasteful()) this.replaceBatches()
    Object.assign(pass, visible, { alpha, time, missing: 0 })
    this.batches.begin()
    this.query.eachChunk((transform, sprite, before, animation, { count }) => {
      this.batches.write(pass, { transform, sprite, before, animation, count })
    })
    this.batches.upload()
    if (!this.reportedFrames.has(pass.missing)) this.reportMissing(pass.missing)
  }

  pick(x: number, y: number, poses: Poses, visit: PickVisitor): void {
    const { shapes, looks, frames } = this.images
    this.query.eachChunk((transform, sprite, before, animation, { count, entities }) => {
      for (let row = 0; row < count; row++) {
        let at = 8 * Math.max(0, frames.get(sprite.frame[row] | 0))
        if (animation) {
          const played = (this.pass.time - animation.start[row]) * animation.fps[row]
          at += 8 * imageAt(played, looks[at + 4], animation.loop[row] !== 0)
        }
        const left = shapes[at] - sprite.anchorX[row] * shapes[at + 4]
        const top = shapes[at + 1] - sprite.anchorY[row] * shapes[at + 5]
        // Nearly all sprites are too far to the side to need their exact pose.
        const reach =
          (Math.abs(left) + shapes[at + 2]) * Math.abs(transform.scaleX[row]) +
          (Math.abs(top) + shapes[at + 3]) * Math.abs(transform.scaleY[row]) +
          (before ? Math.abs(before.x[row] - transform.x[row]) : 0)
        if (Math.abs(transform.x[row] - x) > reach || !(sprite.alpha[row] > 0)) continue

        const entity = entities[row] as Entity
        const local = toLocal(poses.of(entity) as Pose, x, y)
        if (local.x >= left && local.x <= left + shapes[at + 2] && local.y >= top && local.y <= top + shapes[at + 3]) {
          visit(entity, depthOf('sprite', sprite.layer[row], shapes[at + 6]))
        }
      }
    })
  }

  dispose(): void {
    this.useAtlases([])
  }

  private useAtlases(atlases: readonly Atlas[]): void {
    this.images = new ImageTable(atlases)
    this.atlases = atlases
    this.replaceBatches()
  }

  private replaceBatches(): void {
    this.batches.dispose()
    this.batches = new Batches(this.parent, this.images)
  }

  private reportMissing(frame: number): void {
    this.reportedFrames.add(frame)
    const name = shown(frameName(frame) ?? frame >>> 0)
    this.report(
      new ShoalError(
        'UNKNOWN_FRAME',
        `A Sprite has the frame ${name}, which no atlas of this renderer has, so it is drawn as a magenta check. ` +
          'Mend the name, or pass its atlas to startRenderer() or renderer.addAtlas().',
      ),
    )
  }
}
