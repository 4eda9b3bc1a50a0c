/**
 * Finds the pairs within one band.
 *
 * Cells are twice as large as the largest member, so a collider can only meet those whose centres are in the four cells
 * nearest to its own centre. Members go in one by one, and each first looks at the four lists as they stand, so a pair is
 * seen once, by its later member. A bucket is a linked list: `heads` and `next` hold a collider's index plus one, or 0.
 *
 * Whether a bucket is empty, or a candidate near, is a coin toss that a CPU cannot predict. So the loops do not branch
 * on either: they write every result to a queue, and move the queue's end only for those that count.
 */
import { powerOfTwo, withCapacity } from '../capacity.ts'
import type { ColliderSet } from '../collider-set.ts'
import type { Band } from './bands.ts'
import { CELL_ORIGIN, type PairSink, rowStride } from './cell-hash.ts'

const BUCKETS_PER_MEMBER = 2
/** Cells are a little larger than they must be, so that rounding loses no pair. */
const SLACK = 1.001
const BATCH = 512

/** A spatial hash that is rebuilt for each band. */
export class ListGrid {
  /** Members placed and candidates looked at, since the owner last reset it. */
  work = 0
  private size = 0
  private heads = new Int32Array(0)
  private next = new Int32Array(0)
  private cellsPerX = Number.NaN
  private cellsPerY = Number.NaN
  /** Walks in progress: a collider, then the link that it is to follow. */
  private readonly walks = new Int32Array(BATCH * 8)
  private walksEnd = 0
  /** Pairs whose bounds meet. */
  private readonly near = new Int32Array(BATCH * 8)

  /** Hands `sink` each pair of the band's members whose bounds meet. */
  search(colliders: ColliderSet, members: Int32Array, band: Band, cellSize: number, sink: PairSink): void {
    this.size = powerOfTwo(Math.max(64, band.count * BUCKETS_PER_MEMBER))
    this.heads = withCapacity(this.heads, this.size)
    this.heads.fill(0, 0, this.size)
    this.next = withCapacity(this.next, colliders.count)
    this.cellsPerX = 1 / Math.max(cellSize, band.reachX * 4 * SLACK)
    this.cellsPerY = 1 / Math.max(cellSize, band.reachY * 4 * SLACK)
    this.work += band.count
    const { near } = this
    for (let start = band.start; start < band.end; start += BATCH) {
      this.insert(colliders, members, start, Math.min(start + BATCH, band.end))
      while (this.walksEnd > 0) {
        const end = this.advance(colliders)
        for (let i = 0; i < end; i += 2) sink.test(near[i], near[i + 1])
      }
    }
  }

  /** Puts members into their buckets, and starts a walk for each list that they must look at. */
  private insert({ x, y }: ColliderSet, members: Int32Array, start: number, end: number): void {
    const { heads, next, walks, cellsPerX, cellsPerY } = this
    const stride = rowStride(this.size)
    const mask = this.size - 1
    let length = 0
    for (let i = start; i < end; i++) {
      const index = members[i]
      // In half cells: the lowest bit tells which neighbour is the nearer.
      const column = (x[index] * cellsPerX * 2 + CELL_ORIGIN) | 0
      const row = (y[index] * cellsPerY * 2 + CELL_ORIGIN) | 0
      const own = (Math.imul(row >> 1, stride) + (column >> 1)) & mask
      const sideways = ((column & 1) << 1) - 1
      const across = own + Math.imul(((row & 1) << 1) - 1, stride)
      const first = heads[own]
      const second = heads[(own + sideways) & mask]
      const third = heads[across & mask]
      const fourth = heads[(across + sideways) & mask]
      next[index] = first
      heads[own] = index + 1
      walks[length] = index
      walks[length + 1] = first
      length += (-first >>> 31) << 1
      walks[length] = index
      walks[length + 1] = second
      length += (-second >>> 31) << 1
      walks[length] = index
      walks[length + 1] = third
      length += (-third >>> 31) << 1
      walks[length] = index
      walks[length + 1] = fourth
      length += (-fourth >>> 31) << 1
    }
    this.walksEnd = length
  }

  /** Takes every walk one link further. Lists the pairs it finds in `near`, and returns that list's length. */
  private advance({ x, y, reachX, reachY }: ColliderSet): number {
    const { next, walks, near, walksEnd } = this
    let length = 0
    let found = 0
    for (let i = 0; i < walksEnd; i += 2) {
      const a = walks[i]
      const b = walks[i + 1] - 1
      const link = next[b]
      walks[length] = a
      walks[length + 1] = link
      length += (-link >>> 31) << 1
      near[found] = a
      near[found + 1] = b
      const nearX = Math.abs(x[a] - x[b]) <= reachX[a] + reachX[b]
      const nearY = Math.abs(y[a] - y[b]) <= reachY[a] + reachY[b]
      found += (+nearX & +nearY) << 1
    }
    this.work += walksEnd >> 1
    this.walksEnd = length
    return found
  }
}
