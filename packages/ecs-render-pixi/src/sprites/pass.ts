// What the two sprite loops share: quads.ts in JavaScript, and quads-wasm.ts, which does the same in WebAssembly.
//
// A batch is the sprites of one layer and one page. All batches keep their quads in one set of arrays, a region each,
// so a loop can change batch without changing arrays.
import type { Area } from '../camera.ts'
import type { IntTable } from './int-table.ts'

type Columns<Names extends string, Column> = { readonly [Name in Names]: Column }

/** The columns of one chunk of sprites. */
export interface Rows {
  transform: Columns<'x' | 'y' | 'rotation' | 'scaleX' | 'scaleY', Float32Array>
  sprite: Columns<'frame' | 'tint', Uint32Array> &
    Columns<'alpha' | 'anchorX' | 'anchorY', Float32Array> &
    Columns<'layer', Int16Array> &
    Columns<'blend', Uint8Array>
  before: (Columns<'x' | 'y' | 'rotation', Float32Array> & Columns<'ready', Uint8Array>) | undefined
  animation: { readonly fps: Float32Array; readonly start: Float64Array; readonly loop: Uint8Array } | undefined
  count: number
}

/** What holds for all rows of a frame, and what a loop reports back. */
export interface Pass extends Area {
  /** How far the picture is from the step before to the latest. */
  alpha: number
  /** The time that animations show. */
  time: number
  /** The key of the batch that had no room. */
  full: number
  /** A frame that no atlas has, or 0. */
  missing: number
}

/** All images of a renderer's atlases. Those of one frame are neighbours, and image 0 stands in for unknown frames. */
export interface Images {
  /** 8 floats an image: left, top, width and height of the trimmed quad, width and height of the whole, its page. */
  readonly shapes: Float32Array
  /** 8 integers an image: the uv of four corners (two 16-bit fractions each), then the number of images in its frame. */
  readonly looks: Int32Array
  /** From a frame's id to its first image. */
  readonly frames: IntTable
}

/** The arrays that a loop writes, with the loop. */
export interface QuadArrays {
  /** 8 floats a quad: x and y of four corners, clockwise from the top left. Uploaded every frame. */
  readonly corners: Float32Array
  /** 8 integers a quad: uv and colour of four corners. Written and uploaded only when they change. */
  readonly paints: Int32Array
  /** 2 integers a quad: the image's byte offset and the colour (never 0) that `paints` holds. */
  readonly keys: Int32Array
  /** 4 integers a batch, at the offsets below. */
  readonly regions: Int32Array
  /** From a batch's key to its offset in `regions`. */
  readonly places: IntTable
  /** Writes the visible rows from `first` on. Returns `rows.count`, or the row whose batch has no room. */
  write(pass: Pass, rows: Rows, first: number): number
}

/** The next free quad of a region. */
export const NEXT = 0
/** The quad after its last. */
export const END = 1
/** 1 if its `paints` have changed since they were uploaded. */
export const REPAINTED = 2
/** Its first quad. */
export const START = 3

/** The key of the batch for a page and a layer. */
export function batchKey(page: number, layer: number): number {
  return (page << 16) | (layer & 0xffff)
}

/** Which of `count` images an animation shows, `played` images after its start. */
export function imageAt(played: number, count: number, loop: boolean): number {
  // The time is a sum of steps, and can fall a rounding error short of an image's start.
  const whole = Math.floor(played + 1e-6)
  const image = loop ? whole - count * Math.floor(whole / count) : whole
  return image > 0 ? Math.min(image, count - 1) | 0 : 0
}
