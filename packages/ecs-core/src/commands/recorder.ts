import { Parent } from '../schema/built-ins.ts'
import { resized } from '../schema/column.ts'
import { type ComponentType, type Definition, type Part, refuseMore, typeOf, VALUED } from '../schema/definition.ts'
import { type Entity, NO_ENTITY } from '../schema/entity.ts'
import { blame } from '../schema/error.ts'
import type { Cells } from '../schema/layout.ts'
import type { Spawnable } from '../schema/prefab.ts'
import { BufferView } from '../storage/dynamic-buffer.ts'
import { checkNotChildren, parentAt } from '../storage/hierarchy.ts'
import { Owner } from '../storage/owner.ts'
import type { Plan } from '../storage/plan.ts'
import { settle } from '../storage/rows.ts'
import { RESERVED } from '../storage/slots.ts'
import type { Spawner } from '../storage/spawn.ts'
import { checkHandle, type Storage } from '../storage/storage.ts'
import { add, destroy, remove, set, setEnabled } from '../storage/structure.ts'
import type { Store, Table } from '../storage/table.ts'
import type { CommandBuffer } from './commands.ts'
import { partsOfRow, warmStaging } from './staging.ts'

const DESTROY = 0
/** A second destroy: it counts as nothing if the first was played back. */
const DESTROY_AGAIN = 1
/** A spawn by the plan of the last `SPAWN`, whose row comes next in `#numbers`. */
const STAGED = 2
/** This kind and those after it take two objects. */
const SPAWN = 3
const ADD = 4
const REMOVE = 5
const SET = 6
const PUSH = 7
const ENABLE = 8
const DISABLE = 9
/** No command: it says who recorded those that follow. */
const AUTHOR = 10

/** Records commands in flat lists that are kept between playbacks. */
export class Recorder implements CommandBuffer {
  skipped = 0
  readonly #storage: Storage
  readonly #spawner: Spawner
  #kinds = new Uint8Array(16)
  #entities = new Float64Array(16)
  /** A command's store or plan, then its cells or parts. */
  readonly #objects: unknown[] = []
  #objectCount = 0
  #objectsPlayed = 0
  #numbers = new Float64Array(16)
  #numberCount = 0
  #numbersPlayed = 0
  /** The plans of the last `SPAWN` that was recorded, and of the last that was played. */
  #plan: Plan | undefined
  #planPlayed: Plan | undefined
  /** Who recorded the latest command; or `this` while there is none. */
  #author: object | undefined = this
  #count = 0
  #played = 0
  #playing = false

  constructor(spawner: Spawner) {
    this.#spawner = spawner
    this.#storage = spawner.storage
  }

  #record(kind: number, entity: Entity): void {
    if (this.#author !== this.#storage.writer) this.#recordAuthor()
    const at = this.#count++
    if (at === this.#kinds.length) this.#grow(at)
    this.#kinds[at] = kind
    this.#entities[at] = entity
  }

  #grow(count: number): void {
    this.#kinds = resized(this.#kinds, count * 2, count)
    this.#entities = resized(this.#entities, count * 2, count)
  }

  #recordAuthor(): void {
    const storage = this.#storage
    storage.checkOpen('commands')
    storage.pending.add(this)
    this.#author = storage.writer
    this.#record(AUTHOR, NO_ENTITY)
    this.#keep(storage.writer, undefined)
  }

  /** Gives the latest command its two objects. */
  #keep(target: unknown, data: unknown): void {
    this.#objects[this.#objectCount++] = target
    this.#objects[this.#objectCount++] = data
  }

  #change(kind: number, entity: Entity, store: Store | undefined, cells: Cells | undefined, call: string): void {
    checkHandle(entity, call)
    if (store && kind < ENABLE) checkNotChildren(store, call)
    this.#record(kind, entity)
    this.#keep(store, cells)
  }

  spawn(...parts: Spawnable[]): Entity {
    const plan = this.#plan
    // `parts` is only spread, so V8 makes no array.
    const staged = plan !== undefined && plan.staging.repeat(this.#numbers, this.#numberCount, ...parts) !== 0
    const slot = staged ? this.#recordStaged(plan) : this.#recordSpawn(...parts)
    return (-1 - this.#storage.slots.handles[slot]) as Entity
  }

  #recordStaged(plan: Plan): number {
    const slot = this.#reserve(STAGED)
    this.#numberCount += (plan.table as Table).width
    return slot
  }

  #recordSpawn(...parts: Spawnable[]): number {
    const plan = this.#spawner.planOf(parts, 'commands.spawn()')
    const slot = this.#reserve(SPAWN)
    this.#keep(plan, parts)
    this.#plan = plan
    if (plan.staging.run !== undefined) {
      const needed = this.#numberCount + (plan.table as Table).width
      if (needed > this.#numbers.length) this.#numbers = resized(this.#numbers, needed * 2, this.#numberCount)
    }
    return slot
  }

  #reserve(kind: number): number {
    const { slots } = this.#storage
    if (slots.free === 0) slots.prepare(1, 'commands.spawn()')
    const slot = slots.take()
    this.#record(kind, (-1 - slots.handles[slot]) as Entity)
    return slot
  }

  add(entity: Entity, part: ComponentType | Part): void {
    // biome-ignore lint/complexity/noArguments: a further parameter would show in the public signature
    if (arguments.length > 2) refuseMore('commands.add()')
    this.#change(ADD, entity, this.#storage.storeOfPart(part, 'commands.add()'), part.cells, 'commands.add()')
  }

  remove(entity: Entity, type: ComponentType): void {
    // biome-ignore lint/complexity/noArguments: a further parameter would show in the public signature
    if (arguments.length > 2) refuseMore('commands.remove()')
    this.#change(REMOVE, entity, this.#storage.storeOf(type, 'commands.remove()'), undefined, 'commands.remove()')
  }

  set(entity: Entity, type: Definition, values: object): void {
    const call = 'commands.set()'
    const cells = typeOf(type, VALUED, call).layout.encode(values, call)
    this.#change(SET, entity, this.#storage.storeOf(type, call), cells, call)
  }

  push(entity: Entity, type: Definition, element: object): void {
    const call = 'commands.push()'
    const cells = typeOf(type, ['buffer'], call).layout.encode(element, call)
    this.#change(PUSH, entity, this.#storage.storeOf(type, call), cells, call)
  }

  enable(entity: Entity, ...type: [ComponentType?]): void {
    this.#change(ENABLE, entity, this.#storage.optionalStore(type, 'commands.enable()'), undefined, 'commands.enable()')
  }

  disable(entity: Entity, ...type: [ComponentType?]): void {
    this.#change(
      DISABLE,
      entity,
      this.#storage.optionalStore(type, 'commands.disable()'),
      undefined,
      'commands.disable()',
    )
  }

  destroy(entity: Entity): boolean {
    const storage = this.#storage
    const { slots } = storage
    const slot = entity & 0xffffff
    if (!slots.find(entity) && !slots.isReserved(entity)) {
      checkHandle(entity, 'commands.destroy()')
      this.#record(DESTROY, entity)
      return false
    }
    if (slot >= storage.doomed.length)
      storage.doomed = resized(storage.doomed, slots.handles.length, storage.doomed.length)
    const first = storage.doomed[slot] !== entity
    storage.doomed[slot] = entity
    this.#record(first ? DESTROY : DESTROY_AGAIN, entity)
    return first
  }

  willDestroy(entity: Entity): boolean {
    const storage = this.#storage
    const { doomed, slots } = storage
    if (!slots.find(entity)) return slots.isReserved(entity) && doomed[entity & 0xffffff] === entity
    for (let above = entity; above; above = parentAt(storage, above & 0xffffff)) {
      if ((above & 0xffffff) < doomed.length && doomed[above & 0xffffff] === above) return true
    }
    return false
  }

  playback(): void {
    const storage = this.#storage
    if (!this.#count || this.#playing) return
    storage.checkUnlocked('commands.playback()')
    const { writer } = storage
    let failure: unknown
    this.#playing = true
    while (this.#played < this.#count) {
      try {
        this.#playOn()
      } catch (error) {
        const author = storage.writer
        failure ??=
          author instanceof Owner ? blame(error, 'SYSTEM_FAILED', `A command of system "${author.name}"`) : error
      }
    }
    storage.writer = writer
    this.#playing = false
    this.clear()
    if (failure) throw failure
  }

  /** Plays back until the end or a throw. Observers may record more, or restore the world and so clear the rest. */
  #playOn(): void {
    const storage = this.#storage
    const objects = this.#objects
    while (this.#playShortcuts()) {
      const kind = this.#kinds[this.#played]
      const entity = this.#entities[this.#played++] as Entity
      if (kind === STAGED) this.#unstage(entity & 0xffffff)
      else if (kind < STAGED) {
        if (!destroy(storage, entity, 'commands.destroy()') && kind === DESTROY) {
          // Another buffer may have yet to spawn it.
          this.#spare(entity)
          this.skipped++
        }
      } else {
        const target = objects[this.#objectsPlayed++]
        const data = objects[this.#objectsPlayed++]
        if (kind === SPAWN) {
          this.#planPlayed = target as Plan
          this.#spawn(entity & 0xffffff, target as Plan, data as Spawnable[])
        } else if (kind === AUTHOR) storage.writer = target as object | undefined
        else this.#apply(kind, entity, target as Store, data as Cells)
      }
      settle(storage)
    }
  }

  /** Plays the spawns and destroys that come next, while shortcuts take them. No observer runs. True if more is left. */
  #playShortcuts(): boolean {
    const { latest, slots } = this.#storage
    const kinds = this.#kinds
    const entities = this.#entities
    const count = this.#count
    const run = this.#planPlayed?.staging.run
    let at = this.#played
    for (; at < count; at++) {
      const kind = kinds[at]
      if (kind === STAGED) {
        const next = run === undefined ? -1 : run(this.#numbers, this.#numbersPlayed, entities[at] & 0xffffff)
        if (next < 0) break
        this.#numbersPlayed = next
      } else if (kind > STAGED || latest.destroy.repeat(slots.find(entities[at] as Entity)) === 0) break
    }
    this.#played = at
    return at < count
  }

  #apply(kind: number, entity: Entity, store: Store, cells: Cells): void {
    const storage = this.#storage
    if (!storage.slots.find(entity) || (store?.info === Parent.info && this.#isDead(cells?.[0]))) this.skipped++
    else if (kind === ADD) add(storage, entity, store, cells, 'commands.add()')
    else if (kind === REMOVE) remove(storage, entity, store, 'commands.remove()')
    else if (kind === SET) set(storage, entity, store, cells, 'commands.set()')
    else if (kind === PUSH) new BufferView(storage, store, constant(entity), true).pushCells(cells, 'commands.push()')
    else
      setEnabled(storage, entity, store, kind === ENABLE, kind === ENABLE ? 'commands.enable()' : 'commands.disable()')
  }

  #spare(entity: Entity): void {
    const { doomed } = this.#storage
    if (doomed[entity & 0xffffff] === entity) doomed[entity & 0xffffff] = 0
  }

  #isDead(parent: unknown): boolean {
    return parent !== undefined && parent !== NO_ENTITY && !this.#storage.slots.find(parent as Entity)
  }

  #unstage(slot: number): void {
    const table = this.#planPlayed?.table as Table
    const parts = partsOfRow(table, this.#numbers, this.#numbersPlayed)
    this.#numbersPlayed += table.width
    this.#spawn(slot, this.#spawner.planOf(parts, 'commands.spawn()'), parts)
  }

  #spawn(slot: number, plan: Plan, parts: Spawnable[]): void {
    const { slots } = this.#storage
    try {
      if (!plan.hasParent || !this.#isDead(plan.parentOf(this.#storage, parts))) {
        this.#spawner.spawn(plan, parts, slot, 'commands.spawn()')
        warmStaging(this.#storage, this.#planPlayed as Plan)
        return
      }
      this.skipped++
    } catch (error) {
      if (slots.tables[slot] === RESERVED) slots.release(slot)
      throw error
    }
    slots.release(slot)
  }

  clear(): void {
    const { slots, pending } = this.#storage
    for (let at = this.#played; at < this.#count; at++) {
      const entity = this.#entities[at] as Entity
      if (this.#kinds[at] === SPAWN || this.#kinds[at] === STAGED) slots.release(entity & 0xffffff)
      else if (this.#kinds[at] === DESTROY) this.#spare(entity)
    }
    this.#objects.fill(undefined, 0, this.#objectCount)
    this.#count = this.#played = this.#objectCount = this.#objectsPlayed = this.#numberCount = this.#numbersPlayed = 0
    this.#plan = this.#planPlayed = undefined
    this.#author = this
    pending.delete(this)
  }
}

/** Made out here, so that `#apply` captures nothing and allocates no closure context. */
function constant(entity: Entity): () => Entity {
  return () => entity
}
