// Each batch is one Pixi mesh over a region of the quad arrays. A batch that is full moves to a region twice the size
// at their end. When the arrays are full, larger ones are made and the regions are packed into them.
import { Buffer, BufferUsage, type Container, Geometry, Mesh, type Shader } from 'pixi.js'
import { depthOf, detachAll } from '../layers.ts'
import { textureShader } from '../shaders.ts'
import type { ImageTable } from './image-table.ts'
import { END, NEXT, type Pass, type QuadArrays, REPAINTED, type Rows, START } from './pass.ts'
import { PlainQuads } from './quads.ts'
import { quadsModule, WasmQuads } from './quads-wasm.ts'

const FIRST_CAPACITY = 64
/** Frames between checks for memory that has gone unused. */
const REVIEW_FRAMES = 600

interface Batch {
  readonly key: number
  mesh?: Mesh<Geometry, Shader>
  /** Whether its quads have moved since its geometry was made. */
  moved: boolean
}

function quadIndices(quads: number): Uint32Array {
  const indices = new Uint32Array(quads * 6)
  for (let i = 0, corner = 0; i < indices.length; i += 6, corner += 4) {
    indices[i] = indices[i + 3] = corner
    indices[i + 1] = corner + 1
    indices[i + 2] = indices[i + 4] = corner + 2
    indices[i + 5] = corner + 3
  }
  return indices
}

/** The quads of all sprites, and the meshes that draw them. */
export class Batches {
  /** The quads and the draw calls of the last frame. */
  readonly drawn = { sprites: 0, batches: 0 }
  private readonly batches: Batch[] = []
  private readonly shaders: Shader[] = []
  private allocated = 0
  private readonly review = { frames: 0, sprites: 0, batches: 0 }
  private readonly parent: Container
  private readonly images: ImageTable
  private arrays: QuadArrays

  constructor(parent: Container, images: ImageTable) {
    this.parent = parent
    this.images = images
    this.arrays = new PlainQuads(images, 0, 0)
  }

  /** Empties all batches for a new frame. */
  begin(): void {
    const { regions } = this.arrays
    for (let at = 0; at < this.batches.length * 4; at += 4) regions[at + NEXT] = regions[at + START]
  }

  /** Adds the visible rows of a chunk to their batches. */
  write(pass: Pass, rows: Rows): void {
    for (let row = this.arrays.write(pass, rows, 0); row < rows.count; row = this.arrays.write(pass, rows, row)) {
      this.makeRoom(pass.full)
    }
  }

  /** Hands the quads of this frame to Pixi. */
  upload(): void {
    const { drawn, review } = this
    const { regions } = this.arrays
    drawn.sprites = drawn.batches = 0
    for (let at = 0; at < this.batches.length * 4; at += 4) {
      const batch = this.batches[at / 4]
      const count = regions[at + NEXT] - regions[at + START]
      if (batch.mesh) batch.mesh.visible = count > 0
      if (count === 0) continue
      const { geometry } = batch.mesh && !batch.moved ? batch.mesh : this.bind(batch, at)
      geometry.indexCount = count * 6
      geometry.getBuffer('aPosition').update(count * 32)
      if (regions[at + REPAINTED]) geometry.getBuffer('aUV').update(count * 32)
      regions[at + REPAINTED] = 0
      drawn.sprites += count
      drawn.batches++
    }
    review.sprites = Math.max(review.sprites, drawn.sprites)
    review.batches = Math.max(review.batches, drawn.batches)
  }

  /** Call once a frame. Now and then true, if most of the memory or most batches have lain idle since the last time. */
  isWasteful(): boolean {
    const { review } = this
    if (++review.frames < REVIEW_FRAMES) return false
    const needed = review.sprites + review.batches * FIRST_CAPACITY
    const wasteful = this.allocated > 8 * needed + 16384 || this.batches.length > 2 * review.batches + 32
    review.frames = review.sprites = review.batches = 0
    return wasteful
  }

  dispose(): void {
    const meshes = new Set(this.batches.flatMap(({ mesh }) => mesh ?? []))
    detachAll(this.parent, meshes)
    for (const mesh of meshes) {
      // The owner of a borrowed application may have destroyed its whole stage first.
      if (mesh.destroyed) continue
      mesh.geometry.destroy(true)
      mesh.destroy()
    }
    for (const shader of this.shaders) shader?.destroy()
  }

  private capacityAt(at: number): number {
    return this.arrays.regions[at + END] - this.arrays.regions[at + START]
  }

  /** Makes the batch with this key, or enlarges it. */
  private makeRoom(key: number): void {
    const known = this.arrays.places.get(key)
    const at = known < 0 ? this.batches.length * 4 : known
    const capacity = known < 0 ? FIRST_CAPACITY : 2 * this.capacityAt(at)
    const { keys, regions } = this.arrays
    if (at === regions.length || this.allocated + capacity > keys.length / 2) this.replaceArrays(capacity)
    if (known < 0) this.batches.push({ key, moved: true })
    this.move(at, capacity, this.arrays)
  }

  /** Gives a batch the next free region, and copies this frame's quads there. */
  private move(at: number, capacity: number, from: QuadArrays): void {
    const { corners, paints, keys, regions, places } = this.arrays
    const { allocated } = this
    const start = from.regions[at + START]
    const next = from.regions[at + NEXT]
    corners.set(from.corners.subarray(start * 8, next * 8), allocated * 8)
    paints.set(from.paints.subarray(start * 8, next * 8), allocated * 8)
    keys.set(from.keys.subarray(start * 2, next * 2), allocated * 2)
    regions[at + START] = allocated
    regions[at + NEXT] = allocated + next - start
    regions[at + END] = allocated + capacity
    this.allocated += capacity
    places.set(this.batches[at / 4].key, at)
    this.batches[at / 4].moved = true
  }

  private replaceArrays(spare: number): void {
    const old = this.arrays
    const capacities = this.batches.map((_, i) => this.capacityAt(i * 4))
    const quads = 2 * capacities.reduce((sum, capacity) => sum + capacity, 2048) + spare
    const batches = 2 * capacities.length + 16
    const module = quadsModule()
    const { images } = this
    this.arrays = module ? new WasmQuads(module, images, quads, batches) : new PlainQuads(images, quads, batches)
    this.allocated = 0
    for (const [i, capacity] of capacities.entries()) this.move(i * 4, capacity, old)
  }

  /** Makes the batch's geometry over its region. */
  private bind(batch: Batch, at: number): Mesh<Geometry, Shader> {
    const { arrays } = this
    const start = arrays.regions[at + START] * 8
    const end = arrays.regions[at + END] * 8
    const usage = BufferUsage.VERTEX | BufferUsage.COPY_DST
    const corners = new Buffer({ data: arrays.corners.subarray(start, end), usage })
    const paints = new Buffer({ data: arrays.paints.subarray(start, end), usage })
    const geometry = new Geometry({
      attributes: {
        aPosition: { buffer: corners, format: 'float32x2', stride: 8, offset: 0 },
        aUV: { buffer: paints, format: 'unorm16x2', stride: 8, offset: 0 },
        aColor: { buffer: paints, format: 'unorm8x4', stride: 8, offset: 4 },
      },
      indexBuffer: quadIndices(this.capacityAt(at)),
    })
    batch.moved = false
    if (batch.mesh) {
      const old = batch.mesh.geometry
      batch.mesh.geometry = geometry
      old.destroy(true)
      return batch.mesh
    }
    const page = batch.key >>> 16
    this.shaders[page] ??= textureShader(this.images.pages[page])
    const zIndex = depthOf('sprite', (batch.key << 16) >> 16, page)
    batch.mesh = new Mesh({ geometry, shader: this.shaders[page], zIndex, eventMode: 'none', label: 'sprites' })
    return this.parent.addChild(batch.mesh)
  }
}
