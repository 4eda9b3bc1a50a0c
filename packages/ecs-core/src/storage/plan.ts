// All that follows from the kinds of parts given to a spawn (the table, which part sets which field, the children)
// is worked out once, as a plan. Plans are cached in a tree with one level for each argument.

import { Parent } from '../schema/built-ins.ts'
import { ATTACHABLE, infoOf, type Part } from '../schema/definition.ts'
import type { Entity } from '../schema/entity.ts'
import { type Cells, overlay } from '../schema/layout.ts'
import { isPrefab, type Prefab, type Spawnable } from '../schema/prefab.ts'
import { checkNotChildren } from './hierarchy.ts'
import type { RowValues } from './row-source.ts'
import { Shortcut } from './shortcut.ts'
import type { Storage } from './storage.ts'
import type { Store, Table } from './table.ts'
import type { Tables } from './tables.ts'

/** The arguments of a spawn. */
export type Parts = readonly Spawnable[]

/** Where one component's values come from: the cells of a prefab, or the argument at an index. Later wins. */
type Sources = (Cells | number)[]

/** A plan forgets the tables of its shared values once it knows this many, since most may have been dropped. */
const MAX_VARIANTS = 1024

/** How to spawn from one sequence of kinds of part. */
export class Plan {
  readonly sources = new Map<Store, Sources>()
  readonly children: { plan: Plan; prefab: Prefab }[] = []
  /** How many entities one spawn makes. */
  readonly size: number = 1
  hasParent = false
  /** Undefined until the first spawn, and while the table depends on shared values. */
  table: Table | undefined = undefined
  readonly shortcut = new Shortcut<(parts: Parts, slot: number) => number>()
  /** The same for commands. See `staging.ts`. */
  readonly staging = new Shortcut<(numbers: Float64Array, at: number, slot: number) => number>()
  /** The `info` of each part. */
  readonly keys: readonly object[]
  /** The keys of `sources`. */
  readonly stores: readonly Store[]
  /** The tables for the shared values met so far, in a tree with one level for each field. */
  #variants = new Map<unknown, unknown>()
  #variantCount = 0

  constructor(plans: Plans, parts: Parts, call: string) {
    this.keys = parts.map((part) => part.info)
    const enter = (part: Part, source: Cells | number | undefined) => {
      const store = plans.storage.storeOfPart(part, call)
      checkNotChildren(store, call)
      this.hasParent ||= store.info === Parent.info
      const sources = this.sources.get(store) ?? []
      if (source !== undefined) sources.push(source)
      this.sources.set(store, sources)
    }
    for (const [index, part] of parts.entries()) {
      if (!isPrefab(part)) enter(part as Part, index)
      else {
        for (const inner of part.parts) enter(inner as Part, inner.cells)
        for (const prefab of part.children) {
          const plan = plans.planOf([prefab, Parent], call)
          this.children.push({ plan, prefab })
          this.size += plan.size
        }
      }
    }
    this.stores = [...this.sources.keys()]
  }

  /** The table that these parts lead to, which is made if need be. */
  tableFor(tables: Tables, parts: Parts): Table {
    if (this.table?.dropped === false) return this.table
    if (this.#variantCount >= MAX_VARIANTS) {
      this.#variants = new Map()
      this.#variantCount = 0
    }
    let level = this.#variants
    for (const store of this.stores) {
      if (!store.values) continue
      for (const cell of this.cellsOf(store, parts)) {
        if (!level.has(cell)) level.set(cell, new Map())
        level = level.get(cell) as typeof level
      }
    }
    const known = level.get(this) as Table | undefined
    if (known?.dropped === false) return known
    const table = tables.find(
      this.stores.flatMap((store) =>
        store.values ? [store.has, tables.sharedMark(store, this.cellsOf(store, parts))] : [store.has],
      ),
    )
    level.set(this, table)
    this.#variantCount++
    this.table = table.hasShared ? undefined : table
    return table
  }

  /** The complete cells of one component, or the elements of a buffer. */
  cellsOf(store: Store, parts: Parts): Cells {
    let whole = store.pool ? [] : store.info.layout.defaults
    for (const source of this.sources.get(store) as Sources) {
      const cells = typeof source === 'number' ? (parts[source] as Part).cells : source
      whole = store.pool ? (cells ?? whole) : overlay(whole, cells)
    }
    return whole
  }

  /** The parent that the parts name, if they have a `Parent`. */
  parentOf(storage: Storage, parts: Parts): Entity | undefined {
    return this.hasParent ? (this.cellsOf(storage.stores[Parent.info.id] as Store, parts)[0] as Entity) : undefined
  }

  /** Writes every column of a new row, without generated code. */
  write(table: Table, row: number, parts: Parts): void {
    for (const store of table.stores) {
      const offset = table.offsetOf(store)
      store.layout.write(table.columns, offset, row, store.layout.defaults)
      if (store.info.kind !== 'component') continue
      for (const source of this.sources.get(store) as Sources) {
        const cells = typeof source === 'number' ? (parts[source] as Part).cells : source
        if (cells) store.layout.write(table.columns, offset, row, cells)
      }
    }
  }

  /** What `write` does, as source. */
  valuesIn(table: Table): RowValues {
    const constants: unknown[] = []
    const cells: string[] = []
    for (const store of table.stores) {
      const sources = store.info.kind === 'component' ? (this.sources.get(store) as Sources) : []
      for (const [k, initial] of store.layout.defaults.entries()) {
        let value = `k${constants.push(initial) - 1}`
        for (const source of sources) {
          if (typeof source === 'number') value = `v${source}!==undefined&&(t=v${source}[${k}])!==undefined?t:${value}`
          else if (source[k] !== undefined) value = `k${constants.push(source[k]) - 1}`
        }
        cells.push(value)
      }
    }
    return { cells, constants }
  }
}

/** A node in the tree of plans. Its branches are held weakly, since prefabs may be made on the fly. */
class Node {
  plan: Plan | undefined = undefined
  lastKey: unknown = this
  last: Node = this
  readonly #branches = new WeakMap<object, Node>()

  branch(part: Spawnable, call: string): Node {
    if (!isPrefab(part)) infoOf(part, ATTACHABLE, call)
    this.last = this.#branches.get(part.info) ?? new Node()
    this.lastKey = part.info
    this.#branches.set(part.info, this.last)
    return this.last
  }

  next(part: Spawnable, call: string): Node {
    const key = part?.info
    return key === this.lastKey ? this.last : (this.#branches.get(key) ?? this.branch(part, call))
  }
}

/** The plans of one world. */
export class Plans {
  #root = new Node()

  constructor(readonly storage: Storage) {}

  /** The plan for these parts. It refuses anything that is no part. */
  planOf(parts: Parts, call: string): Plan {
    let node = this.#root
    for (let i = 0; i < parts.length; i++) node = node.next(parts[i], call)
    node.plan ??= new Plan(this, parts, call)
    return node.plan
  }

  /** Drops all plans, and with them the tables that they hold on to. */
  forget(): void {
    this.#root = new Node()
  }
}
