import { type Column, copyRows, createColumn, type NumberColumnType } from '../schema/column.ts'

/** Columns of one type, end to end. A lone one is returned as it is. */
export function joined(Type: NumberColumnType | undefined, pieces: readonly Column[]): Column {
  if (pieces.length === 1) return pieces[0]
  const whole = createColumn(
    Type,
    pieces.reduce((sum, piece) => sum + piece.length, 0),
  )
  let at = 0
  for (const piece of pieces) {
    copyRows(piece, 0, whole, at, piece.length)
    at += piece.length
  }
  return whole
}

/** Rows `start` to `end` of a column, for reading. */
export function rangeOf(column: Column, start: number, end: number): Column {
  return Array.isArray(column) ? column.slice(start, end) : column.subarray(start, end)
}

/** Copies the lists of a buffer between a pool's column, where each lies at its start, and one without gaps. */
export function copyLists(
  direction: 'pack' | 'unpack',
  pooled: Column,
  packed: Column,
  starts: Uint32Array,
  lengths: Uint32Array,
): void {
  const packs = direction === 'pack'
  const [from, to] = packs ? [pooled, packed] : [packed, pooled]
  for (let list = 0, next = 0; list < lengths.length; next += lengths[list++]) {
    const length = lengths[list]
    const start = packs ? starts[list] : next
    const at = packs ? next : starts[list]
    // A view for each list would cost more than copying a short one by hand.
    if (length > 16) copyRows(from, start, to, at, length)
    else for (let i = 0; i < length; i++) to[at + i] = from[start + i]
  }
}
