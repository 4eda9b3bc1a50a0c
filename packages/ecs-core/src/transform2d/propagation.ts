// Writes each child's Transform from its parent's and its own LocalTransform. Children are met in table
// order, so a child whose parent is itself a child first has that chain settled, from the top. A stamp for
// each slot keeps that to one write for each entity. Skew is not represented: scales multiply axis by axis.

import { cos, sin } from '../math/trigonometry.ts'
import type { Query } from '../query/query.ts'
import { Off, Parent } from '../schema/built-ins.ts'
import type { Column } from '../schema/column.ts'
import { noteChanged } from '../storage/rows.ts'
import type { Storage } from '../storage/storage.ts'
import type { Store, Table } from '../storage/table.ts'
import { storageOf, type World } from '../world/world.ts'
import { LocalTransform, Transform } from './components.ts'

const IDENTITY: Column[] = Transform.info.layout.defaults.map((value) => Float32Array.of(value as number))

class Propagator {
  readonly #storage: Storage
  readonly #transform: Store
  readonly #local: Store
  readonly #parent: Store
  readonly #unplaced: Query<[]>
  readonly #chain: number[] = []
  #stamps = new Float64Array(0)
  #pass = 0

  constructor(world: World, call: string) {
    const { storage } = world
    this.#storage = storage
    this.#transform = storage.storeOf(Transform, call)
    this.#local = storage.storeOf(LocalTransform, call)
    this.#parent = storage.storeOf(Parent, call)
    this.#unplaced = world.query().with(LocalTransform).without(Transform).includeDisabled().unrestricted()
  }

  #follows(table: Table): boolean {
    const placed = table.offsetOf(this.#transform) >= 0 && table.offsetOf(this.#parent) >= 0
    return placed && table.shows(this.#local) && this.#storage.offsetIn(table, Off) < 0
  }

  run(): void {
    const storage = this.#storage
    if (!storage.locks && !this.#unplaced.isEmpty) this.#unplaced.addAll(Transform)
    this.#pass++
    for (const table of this.#local.has.tables) {
      if (!table.count || !this.#follows(table)) continue
      const parents = table.columns[table.offsetOf(this.#parent)] as Float64Array
      for (let row = 0; row < table.count; ) {
        const parent = parents[row] & 0xffffff
        const above = storage.tableAt(parent)
        const nested = this.#follows(above)
        let end = row
        for (; end < table.count && storage.slots.tables[parents[end] & 0xffffff] === above.id; end++) {
          if (nested) this.#settle(parents[end] & 0xffffff)
        }
        this.#place(table, row, end, above)
        row = end
      }
    }
  }

  #parentOf(slot: number): number {
    const table = this.#storage.tableAt(slot)
    return (table.columns[table.offsetOf(this.#parent)][this.#storage.slots.rows[slot]] as number) & 0xffffff
  }

  /** Places an entity that follows a parent, and its ancestors before it. */
  #settle(first: number): void {
    const storage = this.#storage
    const chain = this.#chain
    if (this.#stamps.length < storage.slots.top) this.#stamps = new Float64Array(storage.slots.handles.length)
    for (
      let slot = first;
      this.#stamps[slot] !== this.#pass && this.#follows(storage.tableAt(slot));
      slot = this.#parentOf(slot)
    ) {
      this.#stamps[slot] = this.#pass
      chain.push(slot)
    }
    while (chain.length) {
      const slot = chain.pop() as number
      const row = storage.slots.rows[slot]
      this.#place(storage.tableAt(slot), row, row + 1, storage.tableAt(this.#parentOf(slot)))
    }
  }

  /** Places a run of rows whose parents are all in the table `above`. */
  #place(table: Table, start: number, end: number, above: Table): void {
    const { rows } = this.#storage.slots
    const offset = above.offsetOf(this.#transform)
    const from = (offset < 0 ? IDENTITY : above.columns) as Float32Array[]
    const p = Math.max(offset, 0)
    const columns = table.columns as Float32Array[]
    const parents = table.columns[table.offsetOf(this.#parent)] as Float64Array
    const l = table.offsetOf(this.#local)
    const t = table.offsetOf(this.#transform)
    for (let row = start; row < end; row++) {
      const at = offset < 0 ? 0 : rows[parents[row] & 0xffffff]
      const angle = from[p + 2][at]
      const scaleX = from[p + 3][at]
      const scaleY = from[p + 4][at]
      const dx = columns[l][row] * scaleX
      const dy = columns[l + 1][row] * scaleY
      const c = angle === 0 ? 1 : cos(angle)
      const s = sin(angle)
      // In a mirror, a child turns the other way.
      const turn = scaleX * scaleY < 0 ? -columns[l + 2][row] : columns[l + 2][row]
      const changed =
        write(columns[t], row, from[p][at] + dx * c - dy * s) |
        write(columns[t + 1], row, from[p + 1][at] + dx * s + dy * c) |
        write(columns[t + 2], row, angle + turn) |
        write(columns[t + 3], row, scaleX * columns[l + 3][row]) |
        write(columns[t + 4], row, scaleY * columns[l + 4][row])
      // A child at rest must not wake change filters.
      if (changed && this.#transform.hooked) noteChanged(this.#transform, table.entities[row] & 0xffffff, undefined)
    }
  }
}

/** Writes a cell, and gives 1 if that changed it. */
function write(column: Float32Array, row: number, value: number): number {
  const old = column[row]
  column[row] = value
  return column[row] === old || (Number.isNaN(old) && Number.isNaN(value)) ? 0 : 1
}

const propagators = new WeakMap<World, Propagator>()

/**
 * Writes the `Transform` of every child with a `LocalTransform`, now. The plug-in does this at the start of
 * each fixed step and before `Presentation`; call it when you have moved a parent and need its children at once.
 */
export function propagateTransforms(world: World): void {
  const call = 'propagateTransforms()'
  storageOf(world, call)
  const propagator = propagators.get(world) ?? new Propagator(world, call)
  propagators.set(world, propagator)
  propagator.run()
}
