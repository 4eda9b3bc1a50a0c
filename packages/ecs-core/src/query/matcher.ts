import { Off } from '../schema/built-ins.ts'
import type { Storage } from '../storage/storage.ts'
import { compareTables, type Store, type Table } from '../storage/table.ts'
import { Binding, type Parameter } from './binding.ts'

/** Which tables a query wants, and what it takes from them. */
export interface Pattern {
  readonly parameters: readonly Parameter[]
  /** A table must show one store from each of these lists. */
  readonly some: readonly (readonly Store[])[]
  readonly none: readonly Store[]
  /** Whether what is switched off counts as being there. */
  readonly includeDisabled: boolean
}

/** The tables that fit one pattern, in visiting order. It catches up when asked, so making a table costs it nothing. */
export class Matcher {
  readonly byTable = new Map<Table, Binding>()
  #bindings: Binding[] = []
  #version = 0

  constructor(
    readonly storage: Storage,
    readonly pattern: Pattern,
  ) {}

  /** The list is replaced, never changed. */
  bindings(): readonly Binding[] {
    if (this.#version !== this.storage.tables.version) this.#catchUp()
    return this.#bindings
  }

  #catchUp(): void {
    const { storage, byTable } = this
    const { parameters, some, none, includeDisabled } = this.pattern
    const { list, version } = storage.tables
    const known = this.#bindings
    const bindings = known.filter(({ table }) => !(table.dropped && byTable.delete(table)))
    const kept = bindings.length
    for (let i = list.length - 1; i >= 0 && list[i].serial > this.#version; i--) {
      const table = list[i]
      const sees = (store: Store) => (includeDisabled ? table.offsetOf(store) >= 0 : table.shows(store))
      if (!includeDisabled && storage.offsetIn(table, Off) >= 0) continue
      if (none.some(sees) || !some.every((stores) => stores.some(sees))) continue
      const binding = new Binding(storage, table, parameters, sees)
      bindings.push(binding)
      byTable.set(table, binding)
    }
    this.#version = version
    if (kept === known.length && kept === bindings.length) return
    bindings.sort((a, b) => compareTables(a.table, b.table))
    for (const [index, binding] of bindings.entries()) binding.index = index
    this.#bindings = bindings
  }
}

/** What a pattern is cached under. */
export function keyOf({ parameters, some, none, includeDisabled }: Pattern): string {
  let key = includeDisabled ? '+' : ''
  for (const { store, mutable } of parameters) key += store.id + (mutable ? 'w' : 'r')
  for (const stores of some) {
    for (const store of stores) key += `${store.id}|`
    key += '&'
  }
  for (const store of none) key += `${store.id}!`
  return key
}

/** One matcher for each pattern that a world has been asked for, so a query is cheap to make again. */
export class Matchers {
  readonly #byKey = new Map<string, Matcher>()

  constructor(readonly storage: Storage) {}

  of(pattern: Pattern): Matcher {
    const key = keyOf(pattern)
    let matcher = this.#byKey.get(key)
    if (!matcher) {
      matcher = new Matcher(this.storage, pattern)
      this.#byKey.set(key, matcher)
    }
    return matcher
  }

  /** Lets go of dropped tables and replaced columns. */
  compact(): void {
    for (const matcher of this.#byKey.values()) for (const binding of matcher.bindings()) binding.reset()
  }
}
