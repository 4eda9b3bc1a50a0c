import type { ColumnAllocator, NumberColumn } from '@shoaljs/ecs-core'

function scribble(column: NumberColumn): void {
  new Uint8Array(column.buffer).fill(0xa5)
}

/** Hands out rubbish, spoils what it gets back, and throws if it is given what is not its own. */
export function dirtyAllocator(): ColumnAllocator & { live: Set<NumberColumn> } {
  const live = new Set<NumberColumn>()
  return {
    live,
    allocate(Type, length) {
      if (length % 4) throw new Error(`${length} is no multiple of four`)
      const column = new Type(new ArrayBuffer(16 + length * Type.BYTES_PER_ELEMENT), 16, length)
      scribble(column)
      live.add(column)
      return column
    },
    free(column) {
      if (!live.delete(column)) throw new Error('A column was freed twice, or never allocated')
      scribble(column)
    },
  }
}
