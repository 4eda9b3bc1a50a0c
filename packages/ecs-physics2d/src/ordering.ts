import { withCapacity } from './capacity.ts'

/** Below this many items, insertion is quicker than clearing a histogram. */
const FEW = 32
const DIGIT_BITS = 11

/**
 * Sorts the numbers 0 to count - 1 by 32-bit keys, in linear time and without garbage.
 * Each sort is stable, so sorting by the lesser key first and the greater key last orders by both.
 */
export class Ordering {
  /** The first `count` entries are the items, in order. */
  items = new Int32Array(0)
  private count = 0
  private spare = new Int32Array(0)
  private readonly starts = new Int32Array(1 << DIGIT_BITS)

  /** Starts over with `count` items in their own order. */
  reset(count: number): void {
    this.count = count
    this.items = withCapacity(this.items, count)
    this.spare = withCapacity(this.spare, count)
    const { items } = this
    for (let i = 0; i < count; i++) items[i] = i
  }

  /** Sorts by `keys[item * stride + offset]`, read as unsigned. */
  sortBy(keys: Int32Array, stride: number, offset: number): void {
    const { count } = this
    if (count <= FEW) {
      this.insertEach(keys, stride, offset)
      return
    }
    if (this.isSorted(keys, stride, offset)) return
    let differing = 0
    for (let item = 0, first = keys[offset]; item < count; item++) differing |= keys[item * stride + offset] ^ first
    const width = 32 - Math.clz32(differing)
    const bits = Math.ceil(width / Math.ceil(width / DIGIT_BITS))
    for (let shift = 0; shift < width; shift += bits) this.sortByDigit(keys, stride, offset, shift, (1 << bits) - 1)
  }

  private isSorted(keys: Int32Array, stride: number, offset: number): boolean {
    const { items, count } = this
    for (let i = 0, previous = 0; i < count; i++) {
      const key = keys[items[i] * stride + offset] >>> 0
      if (key < previous) return false
      previous = key
    }
    return true
  }

  private insertEach(keys: Int32Array, stride: number, offset: number): void {
    const { items, count } = this
    for (let i = 1; i < count; i++) {
      const item = items[i]
      const key = keys[item * stride + offset] >>> 0
      let at = i
      for (; at > 0 && keys[items[at - 1] * stride + offset] >>> 0 > key; at--) items[at] = items[at - 1]
      items[at] = item
    }
  }

  private sortByDigit(keys: Int32Array, stride: number, offset: number, shift: number, mask: number): void {
    const { items, spare, starts, count } = this
    starts.fill(0, 0, mask + 1)
    for (let item = 0; item < count; item++) starts[(keys[item * stride + offset] >>> shift) & mask]++
    for (let digit = 0, start = 0; digit <= mask; digit++) {
      const size = starts[digit]
      starts[digit] = start
      start += size
    }
    for (let i = 0; i < count; i++) {
      const item = items[i]
      spare[starts[(keys[item * stride + offset] >>> shift) & mask]++] = item
    }
    this.items = spare
    this.spare = items
  }
}
