// Spreads a kernel's rows over workers, in such a way that no worker has to be trusted to finish.
//
// A job is a list of slices. Every thread, the caller's too, takes the next one from a shared counter. The caller
// writes its results straight to the columns. A worker never does: it writes to a tray on its own desk, and the
// caller copies each filled tray to the columns between its own slices. When the counter runs out, the caller waits
// about as long as two slices take, and then does whatever is missing itself. A tray that comes later is dropped.
//
// So each row is written once, by the caller. A worker that dies or stalls at any instruction costs one slice's
// time, and can spoil nothing but its own trays. The caller never blocks, so this works on a page's main thread.

import { MAX_WORDS } from '../compiler/compile.ts'
import type { Heap } from './heap.ts'
import { startThread, type Thread } from './platform.ts'
import { BOARD, DESK, MAX_SLICES, TRAY_BYTES, TRAYS } from './worker.ts'

/** A compiled kernel in one memory. The functions are described in emit.ts. */
export interface Code {
  readonly id: number
  readonly module: WebAssembly.Module
  rows(args: number, chunk: number, from: number, count: number, out: number): number
  commit(chunk: number, from: number, count: number, out: number): void
  chunks(args: number, chunk: number, end: number): number
}

/** What the pool needs to know of one call. */
export interface Job {
  /** The address of the block of arguments, and its size. */
  readonly args: number
  readonly argWords: number
  readonly recordWords: number
  /** How many rows the records have in all. */
  readonly rows: number
  /** The cost of one row, in vector instructions. */
  readonly rowWork: number
  /** The size of one row's results. */
  readonly rowBytes: number
}

interface Desk {
  readonly words: Int32Array
  /** The address of the first tray. */
  readonly trays: number
}

/** The work in a slice, in vector instructions: some 15 µs. Less costs more in hand-overs, more in the last wait. */
const SLICE_WORK = 150_000
/** About how many vector instructions run in the time of one poll of a desk. */
const POLL_WORK = 100
const BOARD_WORDS = BOARD.slices + MAX_SLICES * 3
const DESK_WORDS = DESK.copy + MAX_WORDS
const CACHE_LINE = 64

/** The workers of one world. */
export class Pool {
  /** How many rows the workers have done. */
  workerRows = 0
  readonly #heap: Heap
  readonly #board: Int32Array
  readonly #desks: Desk[] = []
  readonly #threads = new Set<Thread>()
  readonly #sent = new Set<Code>()
  readonly #done = new Uint8Array(MAX_SLICES)
  #started = false
  #mail = 0
  /** The first ticket of the current job. */
  #first = 0

  /** Takes all the memory it will need. The threads start when they are first wanted. */
  constructor(heap: Heap, workers: number) {
    this.#heap = heap
    this.#board = this.#reserve(BOARD_WORDS, 0)
    for (let i = 0; i < workers; i++) {
      const words = this.#reserve(DESK_WORDS, TRAYS * TRAY_BYTES)
      this.#desks.push({ words, trays: words.byteOffset + words.byteLength })
    }
  }

  /** Starts the workers if that was never tried, and says how many are left. */
  start(): number {
    if (!this.#started) {
      this.#started = true
      Atomics.store(this.#board, BOARD.mail, ++this.#mail)
      for (const desk of this.#desks) this.#hire(desk)
    }
    return this.#threads.size
  }

  /** Ends the workers for good. */
  stop(): void {
    this.#started = true
    Atomics.store(this.#board, BOARD.mail, -1)
    this.#ring()
    for (const thread of this.#threads) thread.terminate()
    this.#threads.clear()
  }

  /** Does all rows of the records from `start` to `end`, and gives 1 if a row failed. */
  run(code: Code, job: Job, start: number, end: number): number {
    const board = this.#board
    const { args, argWords, recordWords, rowWork, rowBytes } = job
    if (!this.#sent.has(code)) this.#send(code)
    board[BOARD.program] = code.id
    board[BOARD.args] = args
    board[BOARD.argWords] = argWords
    board[BOARD.recordWords] = recordWords

    const most = Math.min(SLICE_WORK / rowWork, TRAY_BYTES / rowBytes)
    const patience = Math.ceil((2 * Math.max(most, 4) * rowWork) / POLL_WORK / this.#desks.length)
    let failed = 0
    let slices = 0
    let left = job.rows
    for (let record = start; record < end; record += recordWords * 4) {
      const count = this.#heap.words[record / 4]
      for (let from = 0, size = 0; from < count; from += size) {
        // Slices shrink towards the end, so that the threads finish together.
        const wanted = Math.min(most, Math.max(most / 8, left / (2 * this.#desks.length + 2)))
        size = Math.min(Math.max(wanted & -4, 4), count - from)
        left -= size
        const slice = this.#sliceAt(slices)
        board[slice] = record
        board[slice + 1] = from
        board[slice + 2] = size
        if (++slices < MAX_SLICES) continue
        failed |= this.#share(code, args, slices, patience)
        slices = 0
      }
    }
    return slices > 0 ? failed | this.#share(code, args, slices, patience) : failed
  }

  #share(code: Code, args: number, slices: number, patience: number): number {
    const board = this.#board
    const done = this.#done.fill(0, 0, slices)
    const end = (this.#first + slices) | 0
    Atomics.store(board, BOARD.end, end)
    this.#ring()

    let failed = 0
    let left = slices
    for (let ticket = Atomics.load(board, BOARD.next); ticket !== end; ticket = Atomics.load(board, BOARD.next)) {
      if (Atomics.compareExchange(board, BOARD.next, ticket, ticket + 1) !== ticket) continue
      failed |= this.#doSlice(code, args, (ticket - this.#first) | 0)
      left -= 1 + this.#collect(code, slices)
    }
    for (let polls = 0; left > 0 && polls < patience; polls++) left -= this.#collect(code, slices)
    for (let index = 0; left > 0; index++) {
      if (done[index]) continue
      failed |= this.#doSlice(code, args, index)
      left -= 1 + this.#collect(code, slices)
    }
    this.#first = end
    return failed
  }

  #sliceAt(index: number): number {
    return BOARD.slices + ((this.#first + index) & (MAX_SLICES - 1)) * 3
  }

  #doSlice(code: Code, args: number, index: number): number {
    const board = this.#board
    const slice = this.#sliceAt(index)
    this.#done[index] = 1
    return code.rows(args, board[slice], board[slice + 1], board[slice + 2], 0)
  }

  /** Empties the filled trays, and gives the number of slices that this finished. */
  #collect(code: Code, slices: number): number {
    const board = this.#board
    let finished = 0
    for (const { words, trays } of this.#desks) {
      const filled = Atomics.load(words, DESK.filled)
      for (let emptied = words[DESK.emptied]; emptied !== filled; emptied = (emptied + 1) | 0) {
        const tray = emptied & (TRAYS - 1)
        const index = (words[DESK.tickets + tray] - this.#first) | 0
        if (index >= 0 && index < slices && !this.#done[index]) {
          const slice = this.#sliceAt(index)
          code.commit(board[slice], board[slice + 1], board[slice + 2], trays + tray * TRAY_BYTES)
          this.#done[index] = 1
          this.workerRows += board[slice + 2]
          finished++
        }
        Atomics.store(words, DESK.emptied, emptied + 1)
      }
    }
    return finished
  }

  #ring(): void {
    Atomics.add(this.#board, BOARD.bell, 1)
    Atomics.notify(this.#board, BOARD.bell)
  }

  /** Zeroed words, then `more` bytes, a cache line away from any column: a kernel's last store reaches past its own. */
  #reserve(words: number, more: number): Int32Array {
    const address = this.#heap.reserve(words * 4 + more + 3 * CACHE_LINE)
    const aligned = (Math.ceil(address / CACHE_LINE) + 1) * CACHE_LINE
    return new Int32Array(this.#heap.memory.buffer, aligned, words).fill(0)
  }

  #hire({ words, trays }: Desk): void {
    let thread: Thread
    try {
      thread = startThread(() => this.#dismiss(thread))
    } catch {
      return
    }
    this.#threads.add(thread)
    const { memory } = this.#heap
    this.#post(thread, { memory, boardAddress: this.#board.byteOffset, deskAddress: words.byteOffset, trays })
  }

  #dismiss(thread: Thread): void {
    if (this.#threads.delete(thread)) thread.terminate()
  }

  #send(code: Code): void {
    this.#sent.add(code)
    Atomics.store(this.#board, BOARD.mail, ++this.#mail)
    for (const thread of this.#threads) this.#post(thread, { id: code.id, module: code.module })
  }

  #post(thread: Thread, message: object): void {
    try {
      thread.postMessage(message)
    } catch {
      this.#dismiss(thread)
    }
  }
}
