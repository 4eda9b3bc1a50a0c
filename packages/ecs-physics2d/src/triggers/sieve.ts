/**
 * Where crowds can meet only a few colliders, most of their members are nowhere near any. The sieve takes the bounds
 * of the few, and copies out of each crowd just the rows that could reach those bounds. It never drops one that could.
 */
import { withCapacity } from '../capacity.ts'
import type { ColliderColumns, ColliderSet, PoseColumns } from '../collider-set.ts'
import { largest } from '../column-scans.ts'

/** The columns of some colliders that are not swept. */
export interface Crowd {
  readonly pose: PoseColumns
  readonly collider: ColliderColumns
  readonly chunk: { readonly count: number; readonly entities: Float64Array }
}

type Column = Float64Array | Float32Array | Uint32Array | Uint8Array

/** Covers the rounding of sizes, and of positions far from the origin. */
const SIZE_SLACK = 1.001
const PLACE_SLACK = 1e-6

/** Narrows crowds down to the rows near some other colliders. */
export class Sieve {
  /** Left, top, right, bottom. */
  private readonly bounds = new Float64Array(4)
  private rows = new Int32Array(0)
  /** By field name. */
  private readonly copies: Record<string, Column> = {}

  /** Takes the bounds of all colliders in a set. */
  surround({ count, x, y, reachX, reachY }: ColliderSet): void {
    const { bounds } = this
    bounds.fill(Infinity, 0, 2).fill(-Infinity, 2)
    for (let i = 0; i < count; i++) {
      if (x[i] - reachX[i] < bounds[0]) bounds[0] = x[i] - reachX[i]
      if (y[i] - reachY[i] < bounds[1]) bounds[1] = y[i] - reachY[i]
      if (x[i] + reachX[i] > bounds[2]) bounds[2] = x[i] + reachX[i]
      if (y[i] + reachY[i] > bounds[3]) bounds[3] = y[i] + reachY[i]
    }
  }

  /** The part of a crowd that may touch the bounds, good until the next call; or all of it, if that part is large. */
  sift(crowd: Crowd): Crowd {
    if (this.bounds[0] === Infinity) return { ...crowd, chunk: { count: 0, entities: crowd.chunk.entities } }
    const count = this.findRows(crowd)
    if (count > crowd.chunk.count / 8) return crowd
    const gatherAll = <T extends object>(columns: T) =>
      Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, this.gather(name, column, count)])) as T
    const entities = this.gather('entities', crowd.chunk.entities, count)
    return { pose: gatherAll(crowd.pose), collider: gatherAll(crowd.collider), chunk: { count, entities } }
  }

  private findRows({ pose, collider, chunk: { count } }: Crowd): number {
    const boxes = collider.shape.subarray(0, count).includes(1)
    const box = boxes ? (largest(collider.width, count) + largest(collider.height, count)) / 2 : 0
    const offset = largest(collider.offsetX, count) + largest(collider.offsetY, count)
    const scale = Math.max(largest(pose.scaleX, count), largest(pose.scaleY, count))
    const reach = (Math.max(largest(collider.radius, count), box) + offset) * scale * SIZE_SLACK
    const [left, top, right, bottom] = this.bounds
    const margin = reach + Math.max(-left, -top, right, bottom) * PLACE_SLACK
    // A size that is not a number says nothing of the other rows.
    if (Number.isNaN(margin)) return count
    this.rows = withCapacity(this.rows, count)
    return findWithin(pose.x, pose.y, count, this.rows, left - margin, top - margin, right + margin, bottom + margin)
  }

  private gather<T extends Column>(name: string, column: T, count: number): T {
    const { rows, copies } = this
    if (!(copies[name]?.length >= count)) copies[name] = column.slice(0, count * 2)
    const copy = copies[name] as T
    for (let i = 0; i < count; i++) copy[i] = column[rows[i]]
    return copy
  }
}

/** Lists the rows whose position is within a rectangle, and returns how many there are. It has no branch. */
function findWithin(
  x: Float32Array,
  y: Float32Array,
  count: number,
  rows: Int32Array,
  left: number,
  top: number,
  right: number,
  bottom: number,
): number {
  let found = 0
  for (let row = 0; row < count; row++) {
    rows[found] = row
    found += +(x[row] >= left) & +(x[row] <= right) & +(y[row] >= top) & +(y[row] <= bottom)
  }
  return found
}
