// The steps that all structural changes are made of. They check nothing.

import { put } from '../schema/column.ts'
import type { Entity } from '../schema/entity.ts'
import { compileBulk, compileDestroy, compileMove } from './row-source.ts'
import type { Slots } from './slots.ts'
import type { Storage } from './storage.ts'
import type { Edge, Store, Table } from './table.ts'

/** Takes a row out of its table by moving the last row into its place. */
function removeRow(storage: Storage, table: Table, row: number): void {
  const last = table.count - 1
  if (row !== last) {
    storage.slots.rows[table.entities[last] & 0xffffff] = row
    for (const column of table.columns) put(column, row, column[last])
  }
  table.truncate(last)
  if (last === 0 && table.hasShared) storage.tables.emptied.add(table)
}

/** Takes an entity out of its table, and frees its slot. */
export function destroyRow(storage: Storage, slot: number, table: Table): void {
  const { run } = table.destroy
  if (run !== undefined) run(slot)
  else destroyRowPlainly(storage, slot, table)
}

function destroyRowPlainly(storage: Storage, slot: number, table: Table): void {
  removeRow(storage, table, storage.slots.rows[slot])
  storage.slots.release(slot)
  if (table.destroy.isDue()) compileDestroy(storage, table)
}

/** Moves an entity along an edge, and gives its new row. Columns that it gains hold rubbish. */
export function moveRow(storage: Storage, slot: number, from: Table, edge: Edge): number {
  const { run } = edge.move
  return run !== undefined && edge.to.count < edge.to.capacity ? run(slot) : moveRowPlainly(storage, slot, from, edge)
}

function moveRowPlainly(storage: Storage, slot: number, from: Table, edge: Edge): number {
  const { slots } = storage
  const { to, pairs } = edge
  storage.tables.grow(to, 1)
  const fromRow = slots.rows[slot]
  const row = to.count++
  for (let i = 0; i < pairs.length; i += 2) put(to.columns[pairs[i + 1]], row, from.columns[pairs[i]][fromRow])
  removeRow(storage, from, fromRow)
  slots.tables[slot] = to.id
  slots.rows[slot] = row
  if (edge.move.isDue()) compileMove(storage, from, edge)
  return row
}

/** Brings `count` prepared slots to life at the end of a table that has room, and gives their handles. */
export function settleRows(slots: Slots, table: Table, count: number): Entity[] {
  const { id, entities, count: start } = table
  const made: Entity[] = new Array(count)
  table.count += count
  if (slots.settleMany.run) slots.settleMany.run(id, start, entities, made)
  else {
    for (let i = 0; i < count; i++) {
      slots.settle(slots.take(), id, start + i, entities)
      made[i] = entities[start + i] as Entity
    }
    if (slots.settleMany.isDue(Math.ceil(count / 256))) compileBulk(slots)
  }
  return made
}

/** Frees the slots of all rows of a table, last first. */
export function releaseRows(slots: Slots, { entities, count }: Table): void {
  if (slots.releaseMany.run) slots.releaseMany.run(entities, count)
  else for (let row = count - 1; row >= 0; row--) slots.release(entities[row] & 0xffffff)
}

/** A frozen copy of a component's value: its fields, a buffer's elements, or nothing for a tag. */
export function valueAt(store: Store, table: Table, row: number): unknown {
  const { pool } = store
  const offset = table.offsetOf(store)
  if (store.values) return table.sharedMark(store).value
  if (!pool) return store.info.kind === 'tag' ? undefined : Object.freeze(store.layout.read(table.columns, offset, row))
  const start = table.columns[offset][row] as number
  const length = table.columns[offset + 1][row] as number
  return Array.from({ length }, (_, i) => Object.freeze(pool.layout.read(pool.columns, 0, start + i)))
}

/** Tells those who watch a component that an entity has gained it. */
export function noteAdded(storage: Storage, store: Store, entity: Entity): void {
  const { trackers, onAdd } = store
  for (let i = 0; i < trackers.length; i++) trackers[i].mark(entity & 0xffffff)
  if (onAdd.length) storage.notices.queue.push({ store, observers: onAdd, entity, added: true, last: undefined })
}

/** Tells those who watch a component that `writer` wrote to it. */
export function noteChanged(store: Store, slot: number, writer: object | undefined): void {
  const { trackers } = store
  for (let i = 0; i < trackers.length; i++) {
    const tracker = trackers[i]
    if (tracker.tracks !== 'added' && (!writer || tracker.reader !== writer)) tracker.mark(slot)
  }
}

/** The same for a range of rows. */
export function noteRowsChanged(storage: Storage, store: Store, table: Table, start: number, end: number): void {
  const { entities } = table
  for (let row = start; row < end; row++) noteChanged(store, entities[row] & 0xffffff, storage.writer)
}

/** Tells those who watch a component that a row is about to lose it, and frees what it holds. */
export function noteRemoved(storage: Storage, store: Store, table: Table, row: number): void {
  const entity = table.entities[row] as Entity
  const { onRemove } = store
  for (const tracker of store.trackers) tracker.lose(entity & 0xffffff)
  for (const channel of store.removals) channel.push([entity])
  if (onRemove.length) {
    storage.notices.queue.push({ store, observers: onRemove, entity, added: false, last: valueAt(store, table, row) })
  }
  store.pool?.release(table.columns, table.offsetOf(store), row)
}

/** Whether an entity is alive and has a component, on or off. */
export function has(storage: Storage, entity: Entity, store: Store): boolean {
  const slot = storage.slots.find(entity)
  return slot !== 0 && storage.tableAt(slot).offsetOf(store) >= 0
}

/** Ends a structural change: calls the observers that are due, and reclaims tables if many are empty. */
export function settle(storage: Storage): void {
  if (storage.notices.queue.length || storage.tables.emptied.size > 256) finish(storage)
}

function finish(storage: Storage): void {
  if (storage.locks) return
  storage.tables.reclaim(256)
  // Observers are no part of the system that set them off: what they write is news to it.
  storage.outsideSystems(() => storage.notices.deliver((entity, store) => has(storage, entity, store)))
}
