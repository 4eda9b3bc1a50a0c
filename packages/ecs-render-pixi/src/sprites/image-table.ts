import { ShoalError } from '@shoaljs/ecs-core'
import type { Texture, TextureSource } from 'pixi.js'
import { shown } from '../arguments.ts'
import { frameId } from '../frame-id.ts'
import { type Atlas, drawAtlas } from './atlas.ts'
import { IntTable } from './int-table.ts'
import type { Images } from './pass.ts'

let builtIn: Atlas | undefined

function builtInAtlas(): Atlas {
  const shape = (draw: (context: CanvasRenderingContext2D) => void) => ({ width: 1, height: 1, draw })
  builtIn ??= drawAtlas(
    {
      missing: shape((context) => {
        context.fillRect(-0.5, -0.5, 1, 1)
        context.fillStyle = '#f0f'
        context.fillRect(-0.5, -0.5, 0.5, 0.5)
        context.fillRect(0, 0, 0.5, 0.5)
      }),
      square: shape((context) => {
        context.fillStyle = '#fff'
        context.fillRect(-0.5, -0.5, 1, 1)
      }),
      circle: shape((context) => {
        context.fillStyle = '#fff'
        context.arc(0, 0, 0.5, 0, 2 * Math.PI)
        context.fill()
      }),
    },
    { pixelsPerUnit: 128 },
  )
  return builtIn
}

/** Rounds towards the middle of the image, so that no corner reaches a neighbour's pixels. */
function packedCorners({ uvs }: Texture): number[] {
  const fraction = (value: number, middle: number) =>
    Math.min(65535, Math.max(0, value < middle ? Math.ceil(value * 65535) : Math.floor(value * 65535)))
  const corner = (u: number, v: number) =>
    fraction(u, (uvs.x0 + uvs.x2) / 2) | (fraction(v, (uvs.y0 + uvs.y2) / 2) << 16)
  return [corner(uvs.x0, uvs.y0), corner(uvs.x1, uvs.y1), corner(uvs.x2, uvs.y2), corner(uvs.x3, uvs.y3)]
}

/** The images of some atlases, by number. */
export class ImageTable implements Images {
  readonly shapes: Float32Array
  readonly looks: Int32Array
  /** A page is one texture source. */
  readonly pages: readonly TextureSource[]
  readonly frames: IntTable

  constructor(atlases: readonly Atlas[]) {
    const names = new Set<string>()
    for (const name of atlases.flatMap((atlas) => [...atlas.frames.keys()])) {
      if (names.has(name)) {
        throw new ShoalError(
          'FRAME_CLASH',
          `Two atlases of one renderer have a frame ${shown(name)}. Rename one, or remove the first atlas.`,
        )
      }
      names.add(name)
    }

    this.frames = new IntTable(new Int32Array(IntTable.lengthFor(names.size + builtInAtlas().frames.size)))
    const shapes: number[] = []
    const looks: number[] = []
    const pages = new Map<TextureSource, number>()
    for (const { frames, pixelsPerUnit } of [builtInAtlas(), ...atlases]) {
      for (const [name, images] of frames) {
        if (looks.length > 0) this.frames.set(frameId(name), looks.length / 8)
        for (const texture of images) {
          const { orig, trim, source } = texture
          const quad = trim ?? { x: 0, y: 0, width: orig.width, height: orig.height }
          const pixels = [quad.x, quad.y, quad.width, quad.height, orig.width, orig.height]
          const page = pages.get(source) ?? pages.size
          pages.set(source, page)
          shapes.push(...pixels.map((length) => length / pixelsPerUnit), page, 0)
          looks.push(...packedCorners(texture), images.length, 0, 0, 0)
        }
      }
    }
    this.shapes = Float32Array.from(shapes)
    this.looks = Int32Array.from(looks)
    this.pages = [...pages.keys()]
  }
}
