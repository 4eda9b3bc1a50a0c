import { type Container, Texture, TilingSprite } from 'pixi.js'
import { knownOptions, positive } from './arguments.ts'
import type { Area } from './camera.ts'
import { checkLayer, depthOf } from './layers.ts'
import { checkDrawing, type Drawing, paint, pixelsFor, sourceOf } from './sprites/drawing.ts'

/** How a floor is drawn. */
export interface FloorOptions {
  /** The draw layer. The default is the lowest, -32768. */
  layer?: number
  /** How many pixels of the pattern make one world unit. The default is 64 for a drawing and 32 for a texture. */
  pixelsPerUnit?: number
}

/** The most pixels along a side of a drawn pattern. A larger one is drawn coarser. */
const MAX_SIDE = 2048

/** A pattern repeated over whatever the camera sees, with a corner at the origin. */
export class Floor {
  private readonly sprite: TilingSprite
  private readonly width: number
  private readonly height: number
  private readonly ownsTexture: boolean

  constructor(parent: Container, pattern: Drawing | Texture, options: FloorOptions) {
    knownOptions('renderer.addFloor', options, ['layer', 'pixelsPerUnit'])
    const zIndex = depthOf('floor', checkLayer('renderer.addFloor: layer', options.layer ?? -32768))
    this.ownsTexture = !(pattern instanceof Texture)
    const scale = positive('renderer.addFloor: pixelsPerUnit', options.pixelsPerUnit ?? (this.ownsTexture ? 64 : 32))
    let texture: Texture
    if (pattern instanceof Texture) {
      texture = pattern
      this.width = pattern.width / scale
      this.height = pattern.height / scale
    } else {
      checkDrawing('renderer.addFloor: the pattern', pattern)
      const side = (units: number) => Math.min(MAX_SIDE, pixelsFor(units, scale))
      texture = new Texture({ source: sourceOf(paint(pattern, 0, side(pattern.width), side(pattern.height)), true) })
      this.width = pattern.width
      this.height = pattern.height
    }
    const tileScale = { x: this.width / texture.width, y: this.height / texture.height }
    this.sprite = parent.addChild(new TilingSprite({ texture, tileScale, zIndex, eventMode: 'none', label: 'floor' }))
  }

  draw({ left, top, right, bottom }: Area): void {
    const { width, height, sprite } = this
    // Whole tiles only, so that it need not change with every move of the camera.
    sprite.position.set(Math.floor(left / width) * width, Math.floor(top / height) * height)
    const across = (Math.ceil((right - left) / width) + 1) * width
    const down = (Math.ceil((bottom - top) / height) + 1) * height
    if (sprite.width !== across || sprite.height !== down) sprite.setSize(across, down)
  }

  dispose(): void {
    if (!this.sprite.destroyed) this.sprite.destroy({ texture: this.ownsTexture, textureSource: this.ownsTexture })
  }
}
