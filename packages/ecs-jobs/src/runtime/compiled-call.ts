// One call of a compiled kernel: write the arguments, write a record for each chunk, and then enter WebAssembly
// once for all of them, on this thread or on the pool.

import type { NumberColumn, NumberColumnType } from '@shoaljs/ecs-core'
import type { Program } from '../compiler/compile.ts'
import { countInstructions, isMemoryBound } from '../compiler/cost.ts'
import type { Slot } from '../compiler/inputs.ts'
import type { Parameters } from '../parameters.ts'
import type { Heap } from './heap.ts'
import { LIST_BYTES, type Machine, RECORD_BYTES } from './machine.ts'
import type { Code, Job } from './pool.ts'

type Fields = Record<string, unknown>

/** The part of a query that a kernel uses, without its types. */
export interface Rows {
  each(visit: (...terms: unknown[]) => void): void
  eachChunk(visit: (...terms: (Fields | undefined)[]) => void): void
}

/** Below this many vector instructions, some 50 µs, the work is done before a sleeping worker is up. */
const WORK_FOR_THREADS = 500_000
const REMEMBERED_SLOTS = 65536

function writeSlot({ field, bytes, word }: Slot, fields: Fields | undefined, heap: Heap, at: number): void {
  if (!fields) heap.words[at] = 0
  else if (word) word.write(fields[field], heap, at)
  else heap.words[at] = bytes > 0 ? (fields[field] as NumberColumn).byteOffset : 1
}

/** Runs one kernel in WebAssembly. */
export class CompiledCall implements Job {
  readonly args: number
  readonly argWords: number
  readonly recordWords: number
  readonly rowBytes: number
  rows = 0
  rowWork = 0
  readonly #query: Rows
  readonly #parameters: Parameters
  readonly #program: Program
  readonly #machine: Machine
  readonly #code: Code
  /**
   * For each slot of the last call, in the order met: the term's object, and the word that it gave. Core makes a
   * new object whenever a column moves, and comparing them is quicker than asking each view for its place.
   */
  readonly #sources: unknown[] = []
  readonly #known: number[] = []
  #annexCode: Code | undefined
  #met = 0
  /** The word at which the next record goes. */
  #at = 0
  #failed = 0

  constructor(query: Rows, parameters: Parameters, program: Program, machine: Machine) {
    this.#query = query
    this.#parameters = parameters
    this.#program = program
    this.#machine = machine
    this.#code = machine.load(program)
    this.args = machine.args
    this.argWords = parameters.size
    this.recordWords = 1 + program.slots.length
    this.rowBytes = program.writtenBytes
  }

  /** Does every row, and says whether all succeeded. */
  run(args: Fields): boolean {
    const { heap, lists } = this.#machine
    const bytes = this.#parameters.measure(args) * 4
    this.#failed = 0
    if (bytes <= LIST_BYTES) this.#runInPlace(args, lists)
    else if (!heap.shared) this.#runInAnnex(args, bytes)
    else {
      const room = heap.reserve(bytes)
      try {
        this.#runInPlace(args, room)
      } finally {
        heap.release(room, bytes)
      }
    }
    return this.#failed === 0
  }

  #runInPlace(args: Fields, lists: number): void {
    const { heap, records } = this.#machine
    this.#parameters.write(args, heap, this.args / 4, lists / 4)
    this.rowWork = countInstructions(this.#program.cost, args) / 4
    this.#met = 0
    this.rows = 0
    this.#at = records / 4
    this.#query.eachChunk(this.#record)
    this.#flush()
  }

  readonly #record = (...terms: (Fields | undefined)[]): void => {
    const { heap, records } = this.#machine
    const { slots } = this.#program
    const count = (terms[terms.length - 1] as Fields).count as number
    if ((this.#at + this.recordWords) * 4 > records + RECORD_BYTES) this.#flush()
    const { words } = heap
    const sources = this.#sources
    const known = this.#known
    let at = this.#at
    words[at++] = count
    for (let i = 0; i < slots.length; i++, at++) {
      const fields = terms[slots[i].term]
      const place = this.#met + i
      if (place < sources.length && sources[place] === fields) words[at] = known[place]
      else {
        writeSlot(slots[i], fields, heap, at)
        if (place >= REMEMBERED_SLOTS) continue
        sources[place] = fields
        known[place] = words[at]
      }
    }
    this.#met += slots.length
    this.#at = at
    this.rows += count
  }

  #flush(): void {
    const { pool, records } = this.#machine
    const end = this.#at * 4
    if (end === records) return
    const heavy = this.rows * this.rowWork >= WORK_FOR_THREADS
    if (heavy && !isMemoryBound(this.rowWork * 4, this.#program.touchedBytes) && pool?.start()) {
      this.#failed |= pool.run(this.#code, this, records, end)
    } else this.#failed |= this.#code.chunks(this.args, records, end)
    this.#at = records / 4
    this.rows = 0
  }

  /**
   * Growing a memory that is not shared would detach the columns under whoever is iterating. So long lists go to
   * another memory, and each chunk is copied there and back, which is little beside a loop over such a list.
   */
  #runInAnnex(args: Fields, listBytes: number): void {
    const { annex } = this.#machine
    const { heap, records } = annex
    const { slots } = this.#program
    const code = this.#annexCode ?? annex.load(this.#program)
    this.#annexCode = code
    const runChunk = (...terms: (Fields | undefined)[]) => {
      const count = (terms[terms.length - 1] as Fields).count as number
      const roomBytes = count * 4 * slots.length
      const room = heap.reserve(roomBytes)
      const copies: [column: NumberColumn, copy: NumberColumn][] = []
      heap.words[records / 4] = count
      for (const [i, slot] of slots.entries()) {
        const at = records / 4 + 1 + i
        const fields = terms[slot.term]
        if (fields && slot.bytes > 0) {
          const column = (fields[slot.field] as NumberColumn).subarray(0, count)
          const copy = new (column.constructor as NumberColumnType)(heap.words.buffer, room + i * count * 4, count)
          copy.set(column)
          copies.push([column, copy])
          heap.words[at] = copy.byteOffset
        } else writeSlot(slot, fields, heap, at)
      }
      this.#failed |= code.rows(annex.args, records, 0, count, 0)
      for (const [column, copy] of copies) column.set(copy)
      heap.release(room, roomBytes)
    }
    const lists = heap.reserve(listBytes)
    try {
      this.#parameters.write(args, heap, annex.args / 4, lists / 4)
      this.#query.eachChunk(runChunk)
    } finally {
      heap.release(lists, listBytes)
    }
  }
}
