/**
 * Colliders in world space, copied out of their tables into flat arrays and known by their index.
 *
 * Each has bounds, an upright rectangle given by its centre and how far it reaches. For a plain circle, which
 * is most colliders, that is the whole shape. Boxes, swept shapes and circles too far out for `f32` to resolve also have
 * a record in `details`, and bounds padded so that rounding never makes them too small. The padding also keeps every
 * centre within a few million of its own sizes from the origin, so cell coordinates stay exact.
 * A collider that is not finite, or has a negative size, gets NaN bounds, which fail every comparison.
 */
import { cos, sin } from '@shoaljs/ecs-core'
import { withCapacity } from './capacity.ts'
import { allBelow, allEqual } from './column-scans.ts'
import { Shape } from './geometry/shape.ts'

type Columns<Name extends string, Column> = { readonly [Field in Name]: Column }
/** The columns of `Transform`. */
export type PoseColumns = Columns<'x' | 'y' | 'rotation' | 'scaleX' | 'scaleY', Float32Array>
/** The columns of `Collider`. */
export type ColliderColumns = Columns<'radius' | 'width' | 'height' | 'offsetX' | 'offsetY', Float32Array> &
  Columns<'layer' | 'mask', Uint32Array> &
  Columns<'shape', Uint8Array>
/** The columns of `Swept` that say where paths begin. */
export type OriginColumns = Columns<'x' | 'y', Float32Array>

const BOX = 1
/** Twice the relative spacing of `f32` values. */
const ROUNDING = 1 / (1 << 22)
const SMALLEST_SIZE = 1e-30
const LARGEST_SIZE = 3e38
/** A longer move in one step counts as a jump: doubles could not tell a hit from a miss along it. */
const LONGEST_PATH = 1e9
/** Smaller chunks are not worth the scans that tell whether their colliders are alike. */
const LARGE_CHUNK = 64
/** isBox, x, y, radius, halfWidth, halfHeight, cos, sin, fromX, fromY */
const DETAIL = 10

/** The colliders that one search looks at. */
export class ColliderSet {
  count = 0
  entities = new Float64Array(0)
  x = new Float32Array(0)
  y = new Float32Array(0)
  reachX = new Float32Array(0)
  reachY = new Float32Array(0)
  layers = new Uint32Array(0)
  masks = new Uint32Array(0)
  /** What each offers and seeks, as the search defines it. */
  roles = new Int32Array(0)
  /** The number of the collider's chunk. Chunks are numbered from 0 as they are added. */
  chunks = new Int32Array(0)
  /** Where the collider's record starts in `details`, or 0 for a plain circle. */
  detailAt = new Int32Array(0)
  /** By chunk number: the index after the chunk's last collider. */
  readonly chunkEnds: number[] = []
  /** By chunk number: whether its colliders are plain circles that differ only in where they are. */
  readonly alike: boolean[] = []
  private details = new Float64Array(0)
  private detailsEnd = DETAIL
  /** The cosine and sine for each row of the chunk that is being added. */
  private turns = new Float64Array(0)
  private readonly shape = new Shape()

  /** Empties the set and keeps its memory. */
  clear(): void {
    this.count = this.chunkEnds.length = this.alike.length = 0
    this.detailsEnd = DETAIL
  }

  /** Appends the colliders of one chunk. With `origins` they are swept from there. */
  addChunk(
    pose: PoseColumns,
    collider: ColliderColumns,
    origins: OriginColumns | undefined,
    { count, entities }: { readonly count: number; readonly entities: Float64Array },
    role = 0,
  ): void {
    const start = this.count
    this.reserve(start + count)
    this.count += count
    this.entities.set(entities.subarray(0, count), start)
    this.chunks.fill(this.chunkEnds.length, start, this.count)
    this.roles.fill(role, start, this.count)
    this.detailAt.fill(0, start, this.count)
    const alike = !origins && count >= LARGE_CHUNK && this.placeAlike(start, count, pose, collider)
    this.chunkEnds.push(this.count)
    this.alike.push(alike)
    if (alike) return
    this.layers.set(collider.layer.subarray(0, count), start)
    this.masks.set(collider.mask.subarray(0, count), start)
    let row = origins ? 0 : this.placePlain(start, 0, count, pose, collider)
    if (row === count) return
    this.turns = withCapacity(this.turns, count * 2)
    this.findTurns(row, count, pose, collider)
    while (row < count) {
      this.place(start + row, pose, collider, origins, row)
      row = origins ? row + 1 : this.placePlain(start, row + 1, count, pose, collider)
    }
  }

  /** Fills `shape` with one collider. */
  read(index: number, shape: Shape): void {
    const at = this.detailAt[index]
    if (at === 0) {
      shape.isBox = false
      shape.x = shape.fromX = this.x[index]
      shape.y = shape.fromY = this.y[index]
      shape.radius = shape.innerRadius = this.reachX[index]
      shape.halfWidth = shape.halfHeight = shape.sin = 0
      shape.cos = 1
      return
    }
    const { details } = this
    shape.isBox = details[at] === 1
    shape.x = details[at + 1]
    shape.y = details[at + 2]
    shape.radius = details[at + 3]
    shape.halfWidth = details[at + 4]
    shape.halfHeight = details[at + 5]
    shape.innerRadius = shape.radius + Math.min(shape.halfWidth, shape.halfHeight)
    shape.cos = details[at + 6]
    shape.sin = details[at + 7]
    shape.fromX = details[at + 8]
    shape.fromY = details[at + 9]
  }

  /** Whether the collider takes part at all. */
  isValid(index: number): boolean {
    return this.reachX[index] >= 0
  }

  /** Gives a valid collider a role of its own, and a margin on its bounds: its inner radius and its path's length. */
  widen(index: number, role: number): void {
    const { shape } = this
    this.read(index, shape)
    this.store(index)
    this.alike[this.chunks[index]] = false
    this.roles[index] = role
    const margin = shape.innerRadius + Math.abs(shape.x - shape.fromX) + Math.abs(shape.y - shape.fromY)
    this.reachX[index] = Math.min(this.reachX[index] + margin, LARGEST_SIZE)
    this.reachY[index] = Math.min(this.reachY[index] + margin, LARGEST_SIZE)
  }

  /** A horde comes from one prefab, and then whole columns can be copied at once. False if the chunk is not like that. */
  private placeAlike(start: number, count: number, pose: PoseColumns, collider: ColliderColumns): boolean {
    const { x, y, scaleX, scaleY } = pose
    const { shape, radius, offsetX, offsetY, layer, mask } = collider
    const size = radius[0] * Math.max(Math.abs(scaleX[0]), Math.abs(scaleY[0]))
    if (!(size > SMALLEST_SIZE && size < LARGEST_SIZE && offsetX[0] === 0 && offsetY[0] === 0)) return false
    if (shape.subarray(0, count).includes(BOX)) return false
    if (![radius, scaleX, scaleY, layer, mask, offsetX, offsetY].every((column) => allEqual(column, count)))
      return false
    const furthest = Math.min(size / ROUNDING / 2, LARGEST_SIZE)
    if (!allBelow(x, count, furthest) || !allBelow(y, count, furthest)) return false
    this.x.set(x.subarray(0, count), start)
    this.y.set(y.subarray(0, count), start)
    this.reachX.fill(size, start, start + count)
    this.reachY.fill(size, start, start + count)
    this.layers.fill(layer[0], start, start + count)
    this.masks.fill(mask[0], start, start + count)
    return true
  }

  /** Places rows from `row` on while they are plain circles. Returns the first that is not, or `count`. */
  private placePlain(start: number, from: number, count: number, pose: PoseColumns, collider: ColliderColumns): number {
    const { x: placedX, y: placedY, reachX, reachY } = this
    const { x: xs, y: ys, scaleX, scaleY } = pose
    const { shape, radius: radii, offsetX, offsetY } = collider
    for (let row = from; row < count; row++) {
      if (shape[row] === BOX || offsetX[row] !== 0 || offsetY[row] !== 0) return row
      const x = xs[row]
      const y = ys[row]
      const wide = Math.abs(scaleX[row])
      const high = Math.abs(scaleY[row])
      const radius = radii[row] * (wide === high ? wide : Math.max(wide, high))
      if (!(radius > (Math.abs(x) + Math.abs(y)) * ROUNDING + SMALLEST_SIZE && radius < LARGEST_SIZE)) return row
      placedX[start + row] = x
      placedY[start + row] = y
      reachX[start + row] = radius
      reachY[start + row] = radius
    }
    return count
  }

  /** Fills `turns`. In a loop of their own V8 inlines `cos` and `sin`; elsewhere it boxes what they take and give. */
  private findTurns(from: number, count: number, { rotation }: PoseColumns, collider: ColliderColumns): void {
    const { turns } = this
    const { shape, offsetX, offsetY } = collider
    for (let row = from; row < count; row++) {
      const angle = rotation[row]
      const turned = angle !== 0 && (shape[row] === BOX || offsetX[row] !== 0 || offsetY[row] !== 0)
      turns[row * 2] = turned ? cos(angle) : 1
      turns[row * 2 + 1] = turned ? sin(angle) : 0
    }
  }

  private place(
    index: number,
    pose: PoseColumns,
    collider: ColliderColumns,
    origins: OriginColumns | undefined,
    row: number,
  ): void {
    const { shape } = this
    const scaleX = pose.scaleX[row]
    const scaleY = pose.scaleY[row]
    const offsetX = collider.offsetX[row] * scaleX
    const offsetY = collider.offsetY[row] * scaleY
    const isBox = collider.shape[row] === BOX
    const cosine = this.turns[row * 2]
    const sine = this.turns[row * 2 + 1]
    shape.isBox = isBox
    shape.x = shape.fromX = pose.x[row] + (offsetX * cosine - offsetY * sine)
    shape.y = shape.fromY = pose.y[row] + (offsetX * sine + offsetY * cosine)
    shape.radius = isBox ? 0 : Math.fround(collider.radius[row] * Math.max(Math.abs(scaleX), Math.abs(scaleY)))
    shape.halfWidth = isBox ? (collider.width[row] * Math.abs(scaleX)) / 2 : 0
    shape.halfHeight = isBox ? (collider.height[row] * Math.abs(scaleY)) / 2 : 0
    shape.cos = isBox ? cosine : 1
    shape.sin = isBox ? sine : 0
    if (origins) {
      const backX = origins.x[row] - pose.x[row]
      const backY = origins.y[row] - pose.y[row]
      if (Math.abs(backX) + Math.abs(backY) <= LONGEST_PATH) {
        shape.fromX += backX
        shape.fromY += backY
      }
    }
    this.store(index)
    this.enclose(index)
  }

  /** Writes the scratch shape to the collider's record. */
  private store(index: number): void {
    if (this.detailAt[index] === 0) {
      this.detailAt[index] = this.detailsEnd
      this.detailsEnd += DETAIL
      this.details = withCapacity(this.details, this.detailsEnd)
    }
    const { shape, details } = this
    const at = this.detailAt[index]
    details[at] = shape.isBox ? 1 : 0
    details[at + 1] = shape.x
    details[at + 2] = shape.y
    details[at + 3] = shape.radius
    details[at + 4] = shape.halfWidth
    details[at + 5] = shape.halfHeight
    details[at + 6] = shape.cos
    details[at + 7] = shape.sin
    details[at + 8] = shape.fromX
    details[at + 9] = shape.fromY
  }

  /** Sets the collider's bounds around the scratch shape and its path. */
  private enclose(index: number): void {
    const { shape } = this
    const x = (shape.x + shape.fromX) / 2
    const y = (shape.y + shape.fromY) / 2
    const reachX = shape.reachX + Math.abs(shape.x - x)
    const reachY = shape.reachY + Math.abs(shape.y - y)
    const valid =
      Math.min(shape.radius, shape.halfWidth, shape.halfHeight) >= 0 &&
      Math.max(Math.abs(x), Math.abs(y), reachX, reachY) < LARGEST_SIZE
    this.x[index] = valid ? x : Number.NaN
    this.y[index] = valid ? y : Number.NaN
    this.reachX[index] = valid ? reachX + (reachX + Math.abs(x)) * ROUNDING + SMALLEST_SIZE : Number.NaN
    this.reachY[index] = valid ? reachY + (reachY + Math.abs(y)) * ROUNDING + SMALLEST_SIZE : Number.NaN
  }

  private reserve(count: number): void {
    if (count <= this.entities.length) return
    this.entities = withCapacity(this.entities, count)
    this.layers = withCapacity(this.layers, count)
    this.masks = withCapacity(this.masks, count)
    this.roles = withCapacity(this.roles, count)
    this.chunks = withCapacity(this.chunks, count)
    this.detailAt = withCapacity(this.detailAt, count)
    this.x = withCapacity(this.x, count)
    this.y = withCapacity(this.y, count)
    this.reachX = withCapacity(this.reachX, count)
    this.reachY = withCapacity(this.reachY, count)
  }
}
