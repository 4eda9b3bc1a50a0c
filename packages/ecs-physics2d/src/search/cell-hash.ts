/**
 * Both grids hash a cell to the bucket `(row * rowStride(size) + column) & (size - 1)`. The world needs no bounds, cells
 * side by side are buckets side by side, and the next row is always the same distance away.
 */

/** Added to cell coordinates to make them positive, so that the quick `| 0` rounds them down. */
export const CELL_ORIGIN = 1 << 28

/**
 * A stride near the golden share of a table whose size is a power of two, which spreads rows evenly. It is 3 more than a
 * multiple of 8, so that colliders along a column or a diagonal use many buckets too.
 */
export function rowStride(size: number): number {
  return ((size * 0.618034) & ~7) | 3
}

/** Receives two colliders whose bounds meet. */
export interface PairSink {
  test(a: number, b: number): void
}
