import { Off } from '../schema/built-ins.ts'
import { resized } from '../schema/column.ts'
import { SLOTS } from '../schema/entity.ts'
import { holdersOf } from '../storage/image.ts'
import type { Bookmark } from '../storage/owner.ts'
import type { Storage } from '../storage/storage.ts'
import type { Store, Table } from '../storage/table.ts'
import { Tracker } from '../storage/tracker.ts'
import type { Binding } from './binding.ts'

/** One call of `changed` or `added`: at least one of the components must have news. */
export interface Clause {
  readonly tracks: 'added' | 'changed'
  readonly stores: readonly Store[]
}

/** Rows with news, in visiting order. Each key is a binding's index times `SLOTS`, plus a row. */
export interface Found {
  keys: Float64Array
  count: number
}

/**
 * The change filters of one query. It starts tracking when the query is first used, since everything is
 * news until then; so the queries that a chain of calls makes along the way cost nothing.
 */
export class ChangeFilter implements Bookmark {
  readonly #storage: Storage
  readonly #clauses: readonly Clause[]
  readonly #rollsBack: boolean
  /** For each clause, one for each of its stores. Empty until started. */
  #trackers: Tracker[][] = []
  #unhooks: (() => void)[] = []
  #spare: Found | undefined
  #reader: object | undefined

  constructor(storage: Storage, clauses: readonly Clause[]) {
    this.#storage = storage
    this.#clauses = clauses
    this.#rollsBack = storage.owner.rollsBack
    this.#reader = storage.writer
  }

  #start(everything: boolean): void {
    this.#trackers = this.#clauses.map(({ tracks, stores }) =>
      stores.map((store) => {
        const tracker = new Tracker(tracks, this.#rollsBack)
        tracker.reader = this.#reader
        if (everything) for (const entity of holdersOf(store)) tracker.mark(entity & 0xffffff)
        this.#unhooks.push(store.hook('trackers', tracker))
        return tracker
      }),
    )
  }

  /** Finds the rows with news among those of `bindingOf`'s tables. Hand the result to `release` afterwards. */
  find(bindingOf: (table: Table) => Binding | undefined): Found {
    if (!this.#trackers.length) this.#start(true)
    const storage = this.#storage
    const { slots } = storage
    const found = this.#spare ?? { keys: new Float64Array(16), count: 0 }
    const [first, ...others] = this.#trackers
    this.#spare = undefined
    found.count = 0
    let sorted = true
    let table: Table | undefined
    let binding: Binding | undefined
    for (const [k, tracker] of first.entries()) {
      tracker.scan((slot) => {
        if (slot >= slots.top || slots.tables[slot] < 0) return
        for (let earlier = 0; earlier < k; earlier++) if (first[earlier].has(slot)) return
        for (let i = 0; i < others.length; i++) if (!anyHas(others[i], slot)) return
        if (table !== storage.tableAt(slot)) {
          table = storage.tableAt(slot)
          binding = bindingOf(table)
        }
        if (!binding) return
        if (found.count === found.keys.length) found.keys = resized(found.keys, found.count * 2, found.count)
        const key = binding.index * SLOTS + slots.rows[slot]
        if (found.count && key < found.keys[found.count - 1]) sorted = false
        found.keys[found.count++] = key
      }, false)
    }
    if (!sorted) found.keys.subarray(0, found.count).sort()
    return found
  }

  release(found: Found): void {
    this.#spare = found
  }

  /**
   * Forgets all news. From now on, writes by `reader` are none. Unless the query `seesOff`, what was added but is
   * switched off stays news, so that a pooled entity is still met once.
   */
  consume(reader: object, seesOff: boolean): void {
    const storage = this.#storage
    this.#reader = reader
    for (const [i, { tracks, stores }] of this.#clauses.entries()) {
      for (const [k, tracker] of this.#trackers[i].entries()) {
        const waiting: number[] = []
        const keepIfOff = (slot: number) => {
          const table = slot < storage.slots.top && storage.slots.tables[slot] >= 0 && storage.tableAt(slot)
          if (table && (stores[k].off.tables.has(table) || storage.offsetIn(table, Off) >= 0)) waiting.push(slot)
        }
        tracker.scan(tracks === 'added' && !seesOff ? keepIfOff : undefined, true)
        for (const slot of waiting) tracker.mark(slot)
        tracker.reader = reader
      }
    }
  }

  /** Makes an entity news again. */
  putBack(slot: number): void {
    for (const trackers of this.#trackers) trackers[0].mark(slot)
  }

  /** The marked slots of each tracker in turn, with a 0 after each. */
  save(): number[] | undefined {
    if (!this.#rollsBack || !this.#trackers.length) return undefined
    const data: number[] = []
    for (const tracker of this.#trackers.flat()) {
      tracker.scan((slot) => data.push(slot), false)
      data.push(0)
    }
    return data
  }

  load(data: readonly number[] | undefined): void {
    if (!this.#rollsBack) return
    if (!data) {
      this.dispose()
      return
    }
    if (!this.#trackers.length) this.#start(false)
    let at = 0
    for (const tracker of this.#trackers.flat()) {
      tracker.scan(undefined, true)
      for (let slot = data[at++]; slot; slot = data[at++])
        if (slot > 0 && slot < this.#storage.slots.top) tracker.mark(slot)
    }
  }

  /** Stops tracking, until the query is used again. */
  dispose(): void {
    for (const unhook of this.#unhooks.splice(0)) unhook()
    this.#trackers = []
  }
}

function anyHas(trackers: Tracker[], slot: number): boolean {
  for (let i = 0; i < trackers.length; i++) if (trackers[i].has(slot)) return true
  return false
}
