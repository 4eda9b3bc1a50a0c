/**
 * Finds the pairs between one band, the crowd, and the members of less numerous bands, the targets.
 *
 * Each target is stamped into every cell from which a centre of the crowd could touch it. The crowd is then read once,
 * in order, and each member looks at the one cell that its centre is in. The crowd is never sorted or stored, so a
 * horde costs a few instructions a head, and a long thin wall costs only the cells along it.
 * Targets that would cover too many cells wait for another pass, with cells at least four times as large.
 *
 * A bucket is a linked list: `heads` points into `stamps`, which holds a target and the next stamp. 0 ends a list.
 */
import { powerOfTwo, withCapacity } from '../capacity.ts'
import type { ColliderSet } from '../collider-set.ts'
import type { Band } from './bands.ts'
import { CELL_ORIGIN, type PairSink, rowStride } from './cell-hash.ts'

/** Any target may cover this many cells. Where targets are few, they may cover as many as the crowd has members. */
const CELLS_PER_TARGET = 16
const BUCKETS_PER_STAMP = 4
/** A crowd this many times as numerous as its targets gets cells of half its size: more stamps, fewer near misses. */
const FINE_RATIO = 256
const BATCH = 1024
/** Stamps reach a little further than they must, so that rounding loses no pair. */
const SLACK = 1.001

/** A spatial hash that is rebuilt for each crowd. */
export class StampGrid {
  /** Stamps made, members read and candidates looked at, since the owner last reset it. */
  work = 0
  private targets = new Int32Array(0)
  /** How many targets are still to be searched. They come first in `targets`; those of the current pass follow. */
  private waiting = 0
  /** For each target of the pass: first column, first row, columns, rows. */
  private spans = new Int32Array(0)
  private heads = new Int32Array(0)
  private stamps = new Int32Array(0)
  /** Members of the crowd, each followed by the first stamp of its bucket. */
  private readonly found = new Int32Array(BATCH * 2)
  private size = 0
  private cellSize = Number.NaN

  /** Adds the members of a band to the targets of the next search. */
  addTargets(members: Int32Array, band: Band): void {
    this.targets = withCapacity(this.targets, this.waiting + band.count)
    this.targets.set(members.subarray(band.start, band.end), this.waiting)
    this.waiting += band.count
  }

  /** Hands `sink` each member of the crowd with each target whose bounds it meets, and forgets the targets. */
  search(colliders: ColliderSet, members: Int32Array, crowd: Band, cellSize: number, sink: PairSink): void {
    this.spans = withCapacity(this.spans, this.waiting * 4)
    const fine = crowd.count > this.waiting * FINE_RATIO
    this.cellSize = Math.max(cellSize, (fine ? 1 : 2) * Math.max(crowd.reachX, crowd.reachY))
    for (; this.waiting > 0; this.cellSize *= 4) {
      const end = this.waiting
      const cells = this.chooseTargets(colliders, crowd)
      if (cells === 0) continue
      // The share for the crowd keeps most of its lookups from landing on a stamp of some other cell.
      this.size = powerOfTwo(Math.max(64, cells * BUCKETS_PER_STAMP, Math.min(crowd.count, cells * 16)))
      this.heads = withCapacity(this.heads, this.size)
      this.stamps = withCapacity(this.stamps, (cells + 1) * 2)
      this.stamp(end)
      this.probe(colliders, members, crowd, sink)
    }
  }

  /** Moves the targets that suit the cell size behind those that go on waiting. Returns how many cells they cover. */
  private chooseTargets(colliders: ColliderSet, { count, reachX, reachY }: Band): number {
    const { targets, spans } = this
    const perCell = 1 / this.cellSize
    const limit = Math.max(CELLS_PER_TARGET, count / this.waiting)
    let { waiting } = this
    let cells = 0
    this.work += waiting
    for (let i = waiting - 1; i >= 0; i--) {
      const target = targets[i]
      const x = colliders.x[target]
      const y = colliders.y[target]
      const spanX = (colliders.reachX[target] + reachX) * SLACK
      const spanY = (colliders.reachY[target] + reachY) * SLACK
      const column = Math.floor((x - spanX) * perCell + CELL_ORIGIN)
      const row = Math.floor((y - spanY) * perCell + CELL_ORIGIN)
      const columns = Math.floor((x + spanX) * perCell + CELL_ORIGIN) - column + 1
      const rows = Math.floor((y + spanY) * perCell + CELL_ORIGIN) - row + 1
      if (columns * rows > limit) continue
      cells += columns * rows
      waiting--
      targets[i] = targets[waiting]
      targets[waiting] = target
      spans[waiting * 4] = column
      spans[waiting * 4 + 1] = row
      spans[waiting * 4 + 2] = columns
      spans[waiting * 4 + 3] = rows
    }
    this.waiting = waiting
    return cells
  }

  private stamp(end: number): void {
    const { targets, spans, heads, stamps, size } = this
    const stride = rowStride(size)
    let next = 2
    heads.fill(0, 0, size)
    for (let i = this.waiting; i < end; i++) {
      const target = targets[i]
      const columns = spans[i * 4 + 2]
      for (let row = spans[i * 4 + 1], rowEnd = row + spans[i * 4 + 3]; row < rowEnd; row++) {
        const first = (Math.imul(row, stride) + spans[i * 4]) & (size - 1)
        for (let column = 0; column < columns; column++) {
          const bucket = (first + column) & (size - 1)
          const head = heads[bucket]
          // Two cells of one target can share a bucket, and the pair must still be found only once.
          if (head !== 0 && stamps[head] === target) continue
          stamps[next] = target
          stamps[next + 1] = head
          heads[bucket] = next
          next += 2
        }
      }
    }
    this.work += next / 2
  }

  private probe(colliders: ColliderSet, members: Int32Array, crowd: Band, sink: PairSink): void {
    const { x, y, reachX, reachY } = colliders
    const { stamps, found } = this
    let work = crowd.count
    for (let start = crowd.start; start < crowd.end; start += BATCH) {
      const end = this.lookUp(colliders, members, start, Math.min(start + BATCH, crowd.end))
      for (let i = 0; i < end; i += 2) {
        const index = found[i]
        for (let stamp = found[i + 1]; stamp !== 0; stamp = stamps[stamp + 1]) {
          const target = stamps[stamp]
          const nearX = Math.abs(x[target] - x[index]) <= reachX[target] + reachX[index]
          const nearY = Math.abs(y[target] - y[index]) <= reachY[target] + reachY[index]
          if (+nearX & +nearY) sink.test(index, target)
          work++
        }
      }
    }
    this.work += work
  }

  /** Lists in `found` the members whose buckets have stamps, and returns the list's length. No call and no branch. */
  private lookUp({ x, y }: ColliderSet, members: Int32Array, start: number, end: number): number {
    const { heads, found } = this
    const stride = rowStride(this.size)
    const mask = this.size - 1
    const perCell = 1 / this.cellSize
    let length = 0
    for (let i = start; i < end; i++) {
      const index = members[i]
      const column = (x[index] * perCell + CELL_ORIGIN) | 0
      const head = heads[(Math.imul(y[index] * perCell + CELL_ORIGIN, stride) + column) & mask]
      found[length] = index
      found[length + 1] = head
      length += (-head >>> 31) << 1
    }
    return length
  }
}
