import assemble from 'watr/compile'
import { MAX_WORDS, type Program } from '../compiler/compile.ts'
import { Heap } from './heap.ts'
import { type Code, Pool } from './pool.ts'

/** The room for the records of chunks. A query with more is run in several batches. */
export const RECORD_BYTES = 65536
/** The room for the items of lists. Longer ones get memory for the length of the call. */
export const LIST_BYTES = 65536

/** Where one world's kernels run: its memory, its workers and the code loaded into them. */
export class Machine {
  readonly heap: Heap
  readonly pool: Pool | undefined
  /** The addresses of the three areas that every call reuses. */
  readonly args: number
  readonly records: number
  readonly lists: number
  readonly #limit: number
  readonly #loaded = new Map<string, Code>()
  #annex: Machine | undefined

  constructor(limit: number, workers: number, shareable = true) {
    this.#limit = limit
    this.heap = new Heap(limit, shareable)
    this.args = this.heap.reserve(MAX_WORDS * 4)
    this.records = this.heap.reserve(RECORD_BYTES)
    this.lists = this.heap.reserve(LIST_BYTES)
    this.pool = workers > 0 && this.heap.shared ? new Pool(this.heap, workers) : undefined
  }

  /** A second machine, whose memory holds no columns of the world and so may grow at any time. */
  get annex(): Machine {
    this.#annex ??= new Machine(this.#limit, 0, false)
    return this.#annex
  }

  /** Assembles a program for this memory. Equal programs are loaded once. */
  load(program: Program): Code {
    const text = program.text(this.heap.shared)
    let code = this.#loaded.get(text)
    if (!code) {
      const module = new WebAssembly.Module(assemble(text))
      const { exports } = new WebAssembly.Instance(module, { shoal: { memory: this.heap.memory } })
      const { rows, commit, chunks } = exports as unknown as Code
      code = { id: this.#loaded.size, module, rows, commit, chunks }
      this.#loaded.set(text, code)
    }
    return code
  }
}
