// A spawn goes straight to its final table and writes each cell once. All that follows from the kinds of
// parts given (the table, which part sets which field, the children) is worked out once, as a plan.
// Plans are cached in a tree with one level for each argument.

import { Children, Parent } from '../schema/built-ins.ts'
import { numbered } from '../schema/codegen.ts'
import { ATTACHABLE, infoOf, type Part, partOf } from '../schema/definition.ts'
import { type Entity, NO_ENTITY } from '../schema/entity.ts'
import { refuse } from '../schema/error.ts'
import { type Cells, overlay } from '../schema/layout.ts'
import { isPrefab, type Prefab, type Spawnable } from '../schema/prefab.ts'
import { checkNotChildren, checkParent, link } from './hierarchy.ts'
import { compileSpawn } from './row-source.ts'
import { noteAdded, settleRows } from './rows.ts'
import { Shortcut } from './shortcut.ts'
import type { Storage } from './storage.ts'
import type { Store, Table } from './table.ts'

type Parts = readonly Spawnable[]

/** Where one component's values come from: the cells of a prefab, or the argument at an index. Later wins. */
type Sources = (Cells | number)[]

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

  constructor(spawner: Spawner, parts: Parts, call: string) {
    const enter = (part: Part, source: Cells | number | undefined) => {
      const store = spawner.storage.storeOfPart(part, call)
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
          const plan = spawner.planOf([prefab, Parent], call)
          this.children.push({ plan, prefab })
          this.size += plan.size
        }
      }
    }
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

  /** Makes the shortcut, which takes a slot and does what `write` does. */
  compile(storage: Storage, table: Table): void {
    const constants: unknown[] = []
    let body = ''
    for (const store of table.stores) {
      const sources = store.info.kind === 'component' ? (this.sources.get(store) as Sources) : []
      for (const source of sources) if (typeof source === 'number') body += `const v${source}=p[${source}].cells;`
      for (const [k, initial] of store.layout.defaults.entries()) {
        let value = `k${constants.push(initial) - 1}`
        for (const source of sources) {
          if (typeof source === 'number') value = `v${source}!==undefined&&(t=v${source}[${k}])!==undefined?t:${value}`
          else if (source[k] !== undefined) value = `k${constants.push(source[k]) - 1}`
        }
        body += `a${table.offsetOf(store) + k}[r]=${value};`
      }
    }
    compileSpawn(this.shortcut, storage, table, `let t;${body}`, numbered('k', constants))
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

/** Makes a world's entities. After a spawn, the caller calls `settle`. */
export class Spawner {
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

  /** Spawns one entity with its children, and gives its slot. `reserved` is the slot of a promised handle, or 0. */
  spawn(plan: Plan, parts: Parts, reserved: number, call: string): number {
    const { storage } = this
    const { run } = plan.shortcut
    const table = plan.table as Table
    const plain = run !== undefined && plan.size === 1 && !table.hooked.length && table.count < table.capacity
    if (plain && !storage.locks && (reserved || storage.slots.free)) return run(parts, reserved)
    return this.#spawnSlowly(plan, parts, reserved, call)
  }

  #spawnSlowly(plan: Plan, parts: Parts, reserved: number, call: string): number {
    this.storage.checkUnlocked(call)
    this.#checkParent(plan, parts, call)
    this.storage.slots.prepare(plan.size - (reserved ? 1 : 0), call)
    this.#checkGuards(plan, parts, call)
    return this.#place(plan, parts, reserved)
  }

  /** Spawns `count` alike entities. */
  spawnMany(count: number, parts: Parts, call: string): Entity[] {
    const { storage } = this
    const { slots } = storage
    if (!Number.isInteger(count) || count < 0) refuse(call, 'the count', 'a whole number, 0 or more', count)
    const plan = this.planOf(parts, call)
    storage.checkUnlocked(call)
    this.#checkParent(plan, parts, call)
    slots.prepare(count * plan.size, call)
    if (!count) return []
    const table = this.#tableOf(plan, parts)
    // An entity with children moves on to another table as soon as it has one.
    if (plan.size === 1) storage.tables.grow(table, count)
    if (plan.size > 1 || table.hooked.some((store) => store.special && !store.values)) {
      return Array.from({ length: count }, () => slots.handles[this.#place(plan, parts, 0)] as Entity)
    }
    const { count: start, columns } = table
    plan.write(table, start, parts)
    for (let k = 0; k < table.width; k++) (columns[k] as unknown[]).fill(columns[k][start], start + 1, start + count)
    const handles = settleRows(slots, table, count)
    if (table.hooked.length) {
      for (const entity of handles) for (const store of table.hooked) noteAdded(storage, store, entity)
    }
    return handles
  }

  #checkParent(plan: Plan, parts: Parts, call: string): void {
    const parent = plan.parentOf(this.storage, parts)
    if (parent !== undefined) checkParent(this.storage, NO_ENTITY, parent, call)
    if (plan.size > 1) this.storage.storeOf(Children, call)
  }

  #checkGuards(plan: Plan, parts: Parts, call: string): void {
    for (const store of plan.table?.dropped === false ? plan.table.hooked : plan.sources.keys()) {
      for (const guard of store.guards) guard(NO_ENTITY, plan.cellsOf(store, parts), call)
    }
    for (const child of plan.children) this.#checkGuards(child.plan, [child.prefab, Parent], call)
  }

  #tableOf(plan: Plan, parts: Parts): Table {
    if (plan.table && !plan.table.dropped) return plan.table
    const { tables } = this.storage
    const marks = []
    for (const store of plan.sources.keys()) {
      marks.push(store.has)
      if (store.values) marks.push(tables.sharedMark(store, plan.cellsOf(store, parts)))
    }
    const table = tables.find(marks)
    plan.table = table.hasShared ? undefined : table
    return table
  }

  #place(plan: Plan, parts: Parts, reserved: number): number {
    const { storage } = this
    const { slots } = storage
    const table = this.#tableOf(plan, parts)
    storage.tables.grow(table, 1)
    const slot = reserved || slots.take()
    const row = table.count
    if (plan.shortcut.run) plan.shortcut.run(parts, slot)
    else {
      slots.settle(slot, table.id, table.count++, table.entities)
      plan.write(table, row, parts)
      if (plan.table && plan.shortcut.isDue()) plan.compile(storage, table)
    }
    const entity = slots.handles[slot] as Entity
    for (const store of table.hooked) {
      store.pool?.assign(table.columns, table.offsetOf(store), row, plan.cellsOf(store, parts) as Cells[])
      noteAdded(storage, store, entity)
    }
    if (plan.hasParent) link(storage, entity)
    for (const child of plan.children) this.#place(child.plan, [child.prefab, partOf(Parent.info, [entity])], 0)
    return slot
  }
}
