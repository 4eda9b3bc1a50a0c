// Keeps each parent's `Children` in step with its children's `Parent`. An entity has `Children` exactly
// while it has a child, and every `Parent` is alive.

import { Children, Parent } from '../schema/built-ins.ts'
import { type Entity, NO_ENTITY } from '../schema/entity.ts'
import { fail } from '../schema/error.ts'
import { BLOCK, type Pool } from './pool.ts'
import { moveRow, noteAdded, noteChanged, noteRemoved } from './rows.ts'
import type { Storage } from './storage.ts'
import type { Store, Table } from './table.ts'

const NONE = new Float64Array(0)

/** The parent of the entity in a living slot, or `NO_ENTITY`. */
export function parentAt(storage: Storage, slot: number): Entity {
  const table = storage.tableAt(slot)
  const offset = storage.offsetIn(table, Parent)
  return offset < 0 ? NO_ENTITY : (table.columns[offset][storage.slots.rows[slot]] as Entity)
}

/** Where the children of the entity in a living slot lie in their pool. It is overwritten by the next call. */
const span = { start: 0, end: 0 }

/** The column that holds the children of the entity in a living slot. It leaves their place in `span`. */
function findChildren(storage: Storage, slot: number): Float64Array {
  const table = storage.tableAt(slot)
  const offset = storage.offsetIn(table, Children)
  const row = storage.slots.rows[slot]
  span.start = offset < 0 ? 0 : (table.columns[offset][row] as number)
  span.end = offset < 0 ? 0 : span.start + (table.columns[offset + 1][row] as number)
  return offset < 0 ? NONE : (((storage.stores[Children.info.id] as Store).pool as Pool).columns[0] as Float64Array)
}

/** The children of the entity in a living slot, in a new array. */
export function childrenOf(storage: Storage, slot: number): Entity[] {
  const column = findChildren(storage, slot)
  const children: Entity[] = []
  for (let at = span.start; at < span.end; at++) children.push(column[at] as Entity)
  return children
}

/** The slots of an entity and all below it, parents first. */
export function subtree(storage: Storage, root: number): number[] {
  const slots = [root]
  for (let i = 0; i < slots.length; i++) {
    const column = findChildren(storage, slots[i])
    for (let at = span.start; at < span.end; at++) slots.push(column[at] & 0xffffff)
  }
  return slots
}

/** Refuses a direct change of `Children`. */
export function checkNotChildren(store: Store, call: string): void {
  if (store.info === Children.info)
    fail('READ_ONLY', `${call}: Children is kept by the world. Change the child's Parent.`)
}

/** Refuses a parent that is dead, or that is `child` or below it. `child` is `NO_ENTITY` if yet to be spawned. */
export function checkParent(storage: Storage, child: Entity, parent: Entity, call: string): void {
  storage.living(parent, `${call} with a Parent`)
  storage.storeOf(Children, call)
  if (!child || (child !== parent && findChildren(storage, child & 0xffffff) === NONE)) return
  for (let above = parent; above; above = parentAt(storage, above & 0xffffff)) {
    if (above !== child) continue
    fail(
      'HIERARCHY_CYCLE',
      `${call}: ${storage.label(parent)} as the parent of ${storage.label(child)} would make it its own ancestor. Remove the other Parent first.`,
    )
  }
}

/** Reserves the row that a `link` to this parent moves it to, if any. */
export function reserveLink(storage: Storage, parent: Entity): void {
  const table = storage.tableAt(parent & 0xffffff)
  if (storage.offsetIn(table, Children) < 0) reserveChildren(storage, table, 1)
}

/** Reserves the row that the `unlink` of this entity moves its parent to, if any. */
export function reserveUnlink(storage: Storage, child: Entity): void {
  const slot = parentAt(storage, child & 0xffffff) & 0xffffff
  if (!slot) return
  findChildren(storage, slot)
  if (span.end - span.start === 1) reserveChildren(storage, storage.tableAt(slot), 1)
}

/** Reserves rows in the table that is `table` with or without `Children`, and gives that. */
export function reserveChildren(storage: Storage, table: Table, rows: number): Table {
  const { to } = storage.tables.toggle(table, storage.stores[Children.info.id] as Store)
  storage.tables.reserve(to, rows)
  return to
}

/** Enters an entity in the `Children` of the parent that it names. */
export function link(storage: Storage, child: Entity): void {
  const parent = parentAt(storage, child & 0xffffff)
  const slot = parent & 0xffffff
  const store = storage.stores[Children.info.id] as Store
  const pool = store.pool as Pool
  let table = storage.tableAt(slot)
  if (table.offsetOf(store) < 0) {
    const edge = storage.tables.toggle(table, store)
    const row = moveRow(storage, slot, table, edge)
    table = edge.to
    BLOCK.write(table.columns, table.offsetOf(store), row, BLOCK.defaults)
    noteAdded(storage, store, parent)
  } else noteChanged(store, slot, undefined)
  const offset = table.offsetOf(store)
  const row = storage.slots.rows[slot]
  const length = table.columns[offset + 1][row] as number
  pool.setLength(table.columns, offset, row, length + 1)
  pool.columns[0][(table.columns[offset][row] as number) + length] = child
}

/** Takes an entity out of the `Children` of the parent that it names, if any. This may move rows. */
export function unlink(storage: Storage, child: Entity): void {
  const slot = parentAt(storage, child & 0xffffff) & 0xffffff
  if (!slot) return
  const store = storage.stores[Children.info.id] as Store
  const table = storage.tableAt(slot)
  const row = storage.slots.rows[slot]
  const column = findChildren(storage, slot)
  const { start, end } = span
  if (end - start === 1) {
    noteRemoved(storage, store, table, row)
    moveRow(storage, slot, table, storage.tables.toggle(table, store))
    return
  }
  if (column[end - 1] !== child) {
    const at = column.indexOf(child, start)
    column.copyWithin(at, at + 1, end)
  }
  table.columns[table.offsetOf(store) + 1][row] = end - start - 1
  noteChanged(store, slot, undefined)
}
