// Changes to one living entity. Each checks first and changes afterwards. The caller then calls `settle`.

import { Off, Parent } from '../schema/built-ins.ts'
import type { Entity } from '../schema/entity.ts'
import { type Cells, overlay } from '../schema/layout.ts'
import {
  checkNotChildren,
  checkParent,
  link,
  parentAt,
  reserveLink,
  reserveUnlink,
  subtree,
  unlink,
} from './hierarchy.ts'
import { destroyRow, moveRow, noteAdded, noteChanged, noteRemoved } from './rows.ts'
import { checkHandle, type Storage } from './storage.ts'
import type { Edge, Store, Table } from './table.ts'

/** Gives an entity a component, or writes the given cells if it has it. Bulk operations pass `guarded` false. */
export function add(
  storage: Storage,
  entity: Entity,
  store: Store,
  cells: Cells | undefined,
  call: string,
  guarded = true,
): void {
  const slot = storage.living(entity, call)
  const table = storage.tableAt(slot)
  if (table.offsetOf(store) >= 0) {
    if (cells) set(storage, entity, store, cells, call, guarded)
    return
  }
  storage.checkUnlocked(call, entity)
  if (store.hooked) {
    addHooked(storage, entity, store, cells, call, guarded)
    return
  }
  const edge = storage.tables.toggle(table, store)
  const row = moveRow(storage, slot, table, edge)
  storage.latest.add = edge.move
  if (edge.to.width !== table.width) store.layout.initialise(edge.to.columns, edge.to.offsetOf(store), row, cells)
}

/** The move that an entity of `table` makes when a component is added with these cells, if it moves at all. */
export function edgeToAdd({ tables }: Storage, table: Table, store: Store, cells: Cells | undefined): Edge | undefined {
  const has = table.offsetOf(store) >= 0
  if (!store.values) return has ? undefined : tables.toggle(table, store)
  const old = has ? table.sharedMark(store) : undefined
  const mark = tables.sharedMark(store, overlay(old?.cells ?? store.info.layout.defaults, cells))
  return mark === old
    ? undefined
    : tables.edge(table, (other) => other.store !== store || other === store.off, store.has, mark)
}

function addHooked(
  storage: Storage,
  entity: Entity,
  store: Store,
  cells: Cells | undefined,
  call: string,
  guarded: boolean,
): void {
  const { tables } = storage
  const { pool } = store
  const slot = entity & 0xffffff
  const table = storage.tableAt(slot)
  const whole = overlay(store.info.layout.defaults, pool ? undefined : cells)
  checkNotChildren(store, call)
  if (store.info === Parent.info) checkParent(storage, entity, whole[0] as Entity, call)
  if (guarded) for (const guard of store.guards) guard(entity, whole, call)
  const edge = edgeToAdd(storage, table, store, cells) as Edge
  if (store.info === Parent.info) {
    tables.beginChange()
    tables.reserve(edge.to, 1)
    reserveLink(storage, whole[0] as Entity)
  }
  const row = moveRow(storage, slot, table, edge)
  const { columns } = edge.to
  const offset = edge.to.offsetOf(store)
  store.layout.initialise(columns, offset, row, pool || store.values ? undefined : cells)
  if (cells) pool?.assign(columns, offset, row, cells as Cells[])
  noteAdded(storage, store, entity)
  if (store.info === Parent.info) link(storage, entity)
}

/** Writes the given cells of a component that the entity must have. */
export function set(storage: Storage, entity: Entity, store: Store, cells: Cells, call: string, guarded = true): void {
  const slot = storage.living(entity, call)
  let table = storage.tableAt(slot)
  if (table.offsetOf(store) < 0) storage.missing(entity, store, call)
  if (!store.hooked) {
    store.layout.write(table.columns, table.offsetOf(store), storage.slots.rows[slot], cells)
    return
  }
  if (guarded) for (let i = 0; i < store.guards.length; i++) store.guards[i](entity, cells, call)
  if (store.values) setShared(storage, entity, store, cells, call)
  else if (store.pool) {
    checkNotChildren(store, call)
    store.pool.assign(table.columns, table.offsetOf(store), storage.slots.rows[slot], cells as Cells[])
  } else {
    const reparents = store.info === Parent.info && cells[0] !== undefined && cells[0] !== parentAt(storage, slot)
    if (reparents) {
      storage.checkUnlocked(call, entity)
      checkParent(storage, entity, cells[0] as Entity, call)
      storage.tables.beginChange()
      reserveUnlink(storage, entity)
      reserveLink(storage, cells[0] as Entity)
      unlink(storage, entity)
      table = storage.tableAt(slot)
    }
    store.layout.write(table.columns, table.offsetOf(store), storage.slots.rows[slot], cells)
    if (reparents) link(storage, entity)
  }
  noteChanged(store, slot, storage.writer)
}

function setShared(storage: Storage, entity: Entity, store: Store, cells: Cells, call: string): void {
  storage.checkUnlocked(call, entity)
  const table = storage.tableAt(entity & 0xffffff)
  const edge = edgeToAdd(storage, table, store, cells)
  if (edge) moveRow(storage, entity & 0xffffff, table, edge)
}

/** Takes a component from an entity, if it has it. */
export function remove(storage: Storage, entity: Entity, store: Store, call: string): void {
  const slot = storage.living(entity, call)
  const table = storage.tableAt(slot)
  if (table.offsetOf(store) < 0) return
  storage.checkUnlocked(call, entity)
  const edge = storage.tables.toggle(table, store)
  if (store.hooked) {
    checkNotChildren(store, call)
    // Running out of memory must come before anyone is told.
    storage.tables.beginChange()
    storage.tables.reserve(edge.to, 1)
    if (store.info === Parent.info) {
      reserveUnlink(storage, entity)
      unlink(storage, entity)
    }
    noteRemoved(storage, store, table, storage.slots.rows[slot])
  } else storage.latest.remove = edge.move
  moveRow(storage, slot, table, edge)
}

/** Destroys an entity and all below it. False if it was dead. */
export function destroy(storage: Storage, entity: Entity, call: string): boolean {
  const { slots } = storage
  const slot = slots.find(entity)
  if (!slot) {
    checkHandle(entity, call)
    return false
  }
  storage.checkUnlocked(call, entity)
  const table = storage.tableAt(slot)
  if (!table.simple) destroyHooked(storage, entity)
  else {
    for (let i = 0; i < table.trackers.length; i++) table.trackers[i].lose(slot)
    destroyRow(storage, slot, table)
    storage.latest.destroy = table.destroy
  }
  return true
}

function destroyHooked(storage: Storage, entity: Entity): void {
  storage.tables.beginChange()
  reserveUnlink(storage, entity)
  unlink(storage, entity)
  for (const slot of subtree(storage, entity & 0xffffff)) {
    const table = storage.tableAt(slot)
    const row = storage.slots.rows[slot]
    for (const store of table.hooked) noteRemoved(storage, store, table, row)
    destroyRow(storage, slot, table)
  }
}

/** Switches one component of an entity on or off; or without a store, the entity and all below it. */
export function setEnabled(
  storage: Storage,
  entity: Entity,
  store: Store | undefined,
  on: boolean,
  call: string,
): void {
  const root = storage.living(entity, call)
  if (store && storage.tableAt(root).offsetOf(store) < 0) storage.missing(entity, store, call)
  const off = store ? store.off : storage.storeOf(Off, call).has
  const { tables } = storage
  const edgeFrom = (table: Table) => (store ? tables.flip(table, store) : tables.toggle(table, off.store))
  const slots = (store ? [root] : subtree(storage, root)).filter((slot) => off.tables.has(storage.tableAt(slot)) === on)
  if (slots.length) storage.checkUnlocked(call, entity)
  tables.beginChange()
  for (const slot of slots) tables.reserve(edgeFrom(storage.tableAt(slot)).to, 1)
  for (const slot of slots) {
    const table = storage.tableAt(slot)
    moveRow(storage, slot, table, edgeFrom(table))
    // Change filters passed over it while it was off, so they may have missed something.
    if (on) for (const shown of store ? [store] : table.hooked) noteChanged(shown, slot, undefined)
  }
}

/** Whether an entity is alive and on; or with a store, whether it has that component and that is on. */
export function isEnabled(storage: Storage, entity: Entity, store: Store | undefined): boolean {
  const slot = storage.slots.find(entity)
  if (!slot) return false
  return store ? storage.tableAt(slot).shows(store) : storage.offsetIn(storage.tableAt(slot), Off) < 0
}
