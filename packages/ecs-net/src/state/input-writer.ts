import type { Component, Entity, World } from '@shoaljs/ecs-core'
import type { WireType } from '../protocol/protocol.ts'
import { Mirror } from './mirror.ts'
import { fieldValue, type Ids, type Row, rowOf } from './state.ts'

/** Writes each tick's input to entities, and takes it back from those that nobody controls any more. */
export class InputWriter {
  readonly #world: World
  readonly #wire: WireType
  readonly #ids: Ids
  readonly #mirror: Mirror
  readonly #neutral: Row
  /** What each entity is given in this tick, and what those that have had nothing yet were given in the last. */
  #given = new Map<Entity, Row>()
  #earlier = new Map<Entity, Row>()

  constructor(world: World, wire: WireType, ids: Ids) {
    this.#world = world
    this.#wire = wire
    this.#ids = ids
    this.#mirror = new Mirror(world, [wire], ids)
    this.#neutral = rowOf(wire, {}, ids)
  }

  write(entity: Entity, row: Row): void {
    this.#mirror.writeRow(entity, this.#wire, row)
    this.#given.set(entity, row)
    this.#earlier.delete(entity)
  }

  /** Ends a tick's writing. Where none came, the last input gives way to the defaults; what the game wrote stays. */
  finish(): void {
    const { type, codecs } = this.#wire
    const released = this.#earlier
    for (const [entity, row] of released) {
      if (!this.#world.has(entity, type as Component)) continue
      for (const [k, field] of this.#mirror.lookups[0].entries()) {
        if (!Object.is(field.get(entity), fieldValue(codecs[k], row[k], this.#ids))) continue
        field.set(entity, fieldValue(codecs[k], this.#neutral[k], this.#ids))
      }
    }
    released.clear()
    this.#earlier = this.#given
    this.#given = released
  }
}
