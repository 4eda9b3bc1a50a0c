// Runs the loop of quads-wat.ts. The quads live in its memory, and Pixi uploads them from there; columns are copied in,
// a block at a time. The memory never grows, because detaching a buffer slows all typed array code on a page.
import compile from 'watr/compile'
import { IntTable } from './int-table.ts'
import type { Images, Pass, QuadArrays, Rows } from './pass.ts'
import { BLOCK, COLUMNS, FIXED_END, FULL, MISSING, NUMBERS, quadsWat, TIME } from './quads-wat.ts'

type Column = Float32Array | Float64Array | Uint32Array | Int16Array | Uint8Array

let compiled: WebAssembly.Module | false | undefined

/** The loop, or false where there is no WebAssembly SIMD, or a Content Security Policy forbids it. */
export function quadsModule(): WebAssembly.Module | false {
  try {
    compiled ??= new WebAssembly.Module(compile(quadsWat()) as Uint8Array<ArrayBuffer>)
  } catch {
    compiled = false
  }
  return compiled
}

/** Kept, because a new view of each block in each frame would be garbage in proportion to the rows. */
const blockViews = new WeakMap<Column, Column[]>()

function blockOf(column: Column, block: number): Column {
  if (column.length <= BLOCK) return column
  let views = blockViews.get(column)
  if (!views) {
    views = []
    blockViews.set(column, views)
  }
  views[block] ??= column.subarray(block * BLOCK, (block + 1) * BLOCK)
  return views[block]
}

/** Arrays for so many quads and batches, written by WebAssembly. */
export class WasmQuads implements QuadArrays {
  readonly corners: Float32Array
  readonly paints: Int32Array
  readonly keys: Int32Array
  readonly regions: Int32Array
  readonly places: IntTable
  private readonly results: Int32Array
  private readonly blocks: Column[]
  private readonly numbers: Float32Array
  private readonly time: Float64Array
  private readonly loop: (...values: number[]) => number

  constructor(module: WebAssembly.Module, { frames, shapes, looks }: Images, quads: number, batches: number) {
    const placesLength = IntTable.lengthFor(batches)
    const lengths = [frames.pairs.length, placesLength, shapes.length, looks.length, batches * 4]
    const starts = [FIXED_END]
    for (const length of [...lengths, quads * 8, quads * 8, quads * 2])
      starts.push(starts[starts.length - 1] + 4 * length)
    const [framesAt, placesAt, shapesAt, looksAt, regionsAt, cornersAt, paintsAt, keysAt, end] = starts

    const pages = Math.ceil(end / 65536)
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages })
    const { buffer } = memory
    new Int32Array(buffer, framesAt).set(frames.pairs)
    new Float32Array(buffer, shapesAt).set(shapes)
    new Int32Array(buffer, looksAt).set(looks)
    this.places = new IntTable(new Int32Array(buffer, placesAt, placesLength))
    this.regions = new Int32Array(buffer, regionsAt, batches * 4)
    this.corners = new Float32Array(buffer, cornersAt, quads * 8)
    this.paints = new Int32Array(buffer, paintsAt, quads * 8)
    this.keys = new Int32Array(buffer, keysAt, quads * 2)
    this.results = new Int32Array(buffer, 0, 2)
    this.blocks = COLUMNS.map(({ Type, address }) => new Type(buffer, address, BLOCK))

    const { exports } = new WebAssembly.Instance(module, { env: { memory } })
    const tables = [framesAt, frames.pairs.length - 2, placesAt, placesLength - 2, shapesAt, looksAt, regionsAt]
    this.loop = (exports.write as typeof this.loop).bind(undefined, ...tables, cornersAt, paintsAt, keysAt)
    this.numbers = new Float32Array(buffer, NUMBERS, 5)
    this.time = new Float64Array(buffer, TIME, 1)
  }

  write(pass: Pass, rows: Rows, first: number): number {
    const { results, numbers, blocks } = this
    numbers.set([pass.left, pass.top, pass.right, pass.bottom, 1 - pass.alpha])
    this.time[0] = pass.time
    results[MISSING / 4] = pass.missing
    let row = first
    for (let block = Math.floor(first / BLOCK); row < rows.count; block++) {
      for (let i = 0; i < COLUMNS.length; i++) {
        const columns = rows[COLUMNS[i].part] as Readonly<Record<string, Column>> | undefined
        if (columns) blocks[i].set(blockOf(columns[COLUMNS[i].field], block))
      }
      const start = block * BLOCK
      const end = Math.min(rows.count, start + BLOCK)
      row = start + this.loop(row - start, end - start, rows.before ? 1 : 0, rows.animation ? 1 : 0)
      if (row < end) break
    }
    pass.full = results[FULL / 4]
    pass.missing = results[MISSING / 4]
    return row
  }
}
