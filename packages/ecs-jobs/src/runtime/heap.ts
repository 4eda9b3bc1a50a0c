// One WebAssembly.Memory, and the allocator of its bytes.
//
// The memory is shared wherever the engine allows it, even with no thread to share it with, because growing a
// shared memory leaves its views intact. Growing any other detaches them all; `onDetach` then has to replace them.
// Addresses reach 2^32, so they are doubles here, never the operands of `|`, `<<` or `>>`.

import { type NumberColumn, type NumberColumnType, ShoalError } from '@shoaljs/ecs-core'
import { FreeList } from './free-list.ts'

const PAGE = 65536
/** All that 32-bit addresses reach. */
export const MAX_MEMORY = 2 ** 32
/** Never given out at either end: address 0 means "absent", and a kernel reads up to three cells past a column. */
const MARGIN = 64

/** Columns' sizes are powers of two. Without a stagger, the same row of each would compete for one cache set. */
const sizeFor = (bytes: number) =>
  Math.ceil(Math.max(bytes, 1) / 16) * 16 + (bytes >= 65536 ? 576 : bytes >= 2048 ? 192 : 0)

function createMemory(limit: number, shareable: boolean): WebAssembly.Memory {
  const pages = Math.floor(limit / PAGE)
  // A shared memory reserves its maximum at once, which phones may refuse.
  for (let maximum = pages; shareable && maximum >= Math.min(pages, 4096); maximum = Math.floor(maximum / 2)) {
    try {
      return new WebAssembly.Memory({ initial: 1, maximum, shared: true })
    } catch {}
  }
  try {
    return new WebAssembly.Memory({ initial: 1, maximum: pages })
  } catch (cause) {
    const fix = 'Dispose of worlds that are done with, or leave jobs() out of those that run no kernels.'
    throw new ShoalError('OUT_OF_MEMORY', `jobs(): no WebAssembly memory could be made. ${fix}`, { cause })
  }
}

/** A WebAssembly memory that gives out bytes and columns. */
export class Heap {
  readonly memory: WebAssembly.Memory
  readonly shared: boolean
  /** The whole memory. Both views are replaced when it grows. */
  words!: Uint32Array
  floats!: Float32Array
  /** Called after growth has detached every column. It is given the function that finds each one's successor. */
  onDetach: ((remap: (column: NumberColumn) => NumberColumn) => void) | undefined
  readonly #limit: number
  readonly #free = new FreeList()
  /** A detached view forgets its place, so it is kept here. */
  #columns = new Map<NumberColumn, { address: number; length: number }>()

  constructor(limit: number, shareable: boolean) {
    this.memory = createMemory(limit, shareable)
    this.shared = Object.prototype.toString.call(this.memory.buffer) === '[object SharedArrayBuffer]'
    this.#limit = limit
    this.#view()
    this.#free.give(MARGIN, PAGE - 2 * MARGIN)
  }

  /** The address of `bytes` unused bytes, aligned to 16. The memory grows if need be. */
  reserve(bytes: number): number {
    const size = sizeFor(bytes)
    let address = this.#free.take(size)
    if (address === undefined) this.#grow(size)
    address ??= this.#free.take(size, true)
    if (address !== undefined) return address
    const mebibytes = (amount: number) => `${Math.ceil(amount / 2 ** 20)} MiB`
    const raise = this.#limit < MAX_MEMORY ? ', raise maxMemory in jobs()' : ''
    throw new ShoalError(
      'OUT_OF_MEMORY',
      `jobs(): the world's WebAssembly memory has ${mebibytes(this.words.byteLength)} and no room for ${mebibytes(bytes)} more. ` +
        `Destroy entities and call world.compact()${raise}, or use narrower fields.`,
    )
  }

  /** Gives back what `reserve(bytes)` gave. */
  release(address: number, bytes: number): void {
    this.#free.give(address, sizeFor(bytes))
  }

  /** A column in this memory. */
  allocate(Type: NumberColumnType, length: number): NumberColumn {
    const address = this.reserve(length * Type.BYTES_PER_ELEMENT)
    const column = new Type(this.words.buffer, address, length)
    this.#columns.set(column, { address, length })
    return column
  }

  /** Takes back a column. */
  free(column: NumberColumn): void {
    const place = this.#columns.get(column)
    if (place) this.release(place.address, place.length * column.BYTES_PER_ELEMENT)
    this.#columns.delete(column)
  }

  #view(): void {
    const { buffer } = this.memory
    this.words = new Uint32Array(buffer)
    this.floats = new Float32Array(buffer)
  }

  /** Tries to make room for `size` bytes at the top. */
  #grow(size: number): void {
    const before = this.words.byteLength
    const needed = Math.ceil((size - this.#free.sizeBefore(before - MARGIN)) / PAGE)
    const left = Math.floor((this.#limit - before) / PAGE)
    if (needed <= 0 || needed > left) return
    // Pages cost nothing until they are touched, and each growth is a pause.
    for (const pages of [Math.min(Math.max(needed, Math.ceil(before / PAGE / 2)), left), needed]) {
      try {
        this.memory.grow(pages)
      } catch {
        continue
      }
      this.#view()
      this.#free.give(before - MARGIN, pages * PAGE)
      if (!this.shared) this.#replaceColumns()
      return
    }
  }

  #replaceColumns(): void {
    const detached = this.#columns
    const successors = new Map<NumberColumn, NumberColumn>()
    this.#columns = new Map()
    for (const [column, place] of detached) {
      const successor = new (column.constructor as NumberColumnType)(this.words.buffer, place.address, place.length)
      this.#columns.set(successor, place)
      successors.set(column, successor)
    }
    this.onDetach?.((column) => successors.get(column) ?? column)
  }
}
