// Structural changes to whole tables. They move columns instead of rows where no hook needs each entity.

import { Parent } from '../schema/built-ins.ts'
import { copyRows } from '../schema/column.ts'
import type { Entity } from '../schema/entity.ts'
import type { Cells } from '../schema/layout.ts'
import { checkNotChildren, checkParent, parentAt, reserveChildren, reserveLink } from './hierarchy.ts'
import { releaseRows } from './rows.ts'
import type { Storage } from './storage.ts'
import { add, destroy, edgeToAdd, remove } from './structure.ts'
import type { Edge, Store, Table } from './table.ts'

/** What a bulk operation works on: whole tables where it can, and otherwise a list of their entities. */
export interface Selection {
  /** Undefined if only some of the rows are meant. */
  readonly tables: readonly Table[] | undefined
  entities(): Entity[]
}

function empty(storage: Storage, table: Table): void {
  table.truncate(0)
  if (table.hasShared) storage.tables.emptied.add(table)
}

/** Moves all rows along an edge into room that was reserved, and gives the first of their new rows. */
function moveRows(storage: Storage, from: Table, { to, pairs }: Edge): number {
  const { count } = from
  const start = to.count
  for (let i = 0; i < pairs.length; i += 2) copyRows(from.columns[pairs[i]], 0, to.columns[pairs[i + 1]], start, count)
  const { tables, rows } = storage.slots
  const { entities } = from
  for (let row = 0; row < count; row++) {
    const slot = entities[row] & 0xffffff
    tables[slot] = to.id
    rows[slot] = start + row
  }
  to.count += count
  empty(storage, from)
  return start
}

/** Where the rows of a table go, if anywhere. */
type Route = (table: Table) => Edge | undefined

function reserveTables({ tables }: Storage, selected: readonly Table[], route: Route): void {
  tables.beginChange()
  for (const table of selected) {
    const edge = route(table)
    if (edge) tables.reserve(edge.to, table.count)
  }
}

function reserveRows(storage: Storage, entities: readonly Entity[], store: Store, route: Route): void {
  const counts = new Map<Table, number>()
  const count = (table: Table) => counts.set(table, (counts.get(table) ?? 0) + 1)
  storage.tables.beginChange()
  for (const entity of entities) count(storage.tableAt(entity & 0xffffff))
  if (store.info === Parent.info) {
    // Any present parent may lose its last child, and be moved along the route after that.
    for (const parent of new Set(entities.map((entity) => parentAt(storage, entity & 0xffffff)))) {
      if (parent) count(reserveChildren(storage, storage.tableAt(parent & 0xffffff), 1))
    }
  }
  for (const [table, rows] of counts) {
    const edge = route(table)
    if (edge) storage.tables.reserve(edge.to, rows)
  }
}

/** Gives all selected entities a component. */
export function addAll(
  storage: Storage,
  selection: Selection,
  store: Store,
  cells: Cells | undefined,
  call: string,
): void {
  checkNotChildren(store, call)
  const route: Route = (table) => edgeToAdd(storage, table, store, cells)
  if (store.hooked || !selection.tables) {
    const entities = selection.entities()
    if (store.info === Parent.info) {
      for (const entity of entities) {
        checkParent(storage, entity, (cells?.[0] as Entity) ?? parentAt(storage, entity & 0xffffff), call)
      }
    }
    reserveRows(storage, entities, store, route)
    if (store.info === Parent.info && entities.length && cells?.[0]) reserveLink(storage, cells[0] as Entity)
    for (const entity of entities) add(storage, entity, store, cells, call, false)
    return
  }
  const fill = (table: Table, start: number, values: Cells) => {
    for (const [k, cell] of values.entries()) {
      if (cell !== undefined) (table.columns[table.offsetOf(store) + k] as unknown[]).fill(cell, start, table.count)
    }
  }
  reserveTables(storage, selection.tables, route)
  for (const table of selection.tables) {
    if (table.offsetOf(store) >= 0) {
      if (cells) fill(table, 0, cells)
      continue
    }
    const edge = storage.tables.toggle(table, store)
    const start = moveRows(storage, table, edge)
    fill(edge.to, start, store.layout.defaults)
    if (cells) fill(edge.to, start, cells)
  }
}

/** Takes a component from all selected entities. */
export function removeAll(storage: Storage, selection: Selection, store: Store, call: string): void {
  checkNotChildren(store, call)
  const route: Route = (table) => (table.offsetOf(store) < 0 ? undefined : storage.tables.toggle(table, store))
  if (store.hooked || !selection.tables) {
    const entities = selection.entities()
    reserveRows(storage, entities, store, route)
    for (const entity of entities) remove(storage, entity, store, call)
    return
  }
  reserveTables(storage, selection.tables, route)
  for (const table of selection.tables) {
    const edge = route(table)
    if (edge) moveRows(storage, table, edge)
  }
}

/** Destroys all selected entities. */
export function destroyAll(storage: Storage, selection: Selection, call: string): void {
  const { slots } = storage
  if (!selection.tables || selection.tables.some((table) => table.hooked.length)) {
    // From the back, no row has to move and each child is the last of its parent's list.
    for (const entity of selection.entities().reverse()) destroy(storage, entity, call)
    return
  }
  for (const table of selection.tables.toReversed()) {
    releaseRows(slots, table)
    empty(storage, table)
  }
}
