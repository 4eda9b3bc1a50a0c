import { type Entity, NO_ENTITY, Parent, ShoalError, type World } from '@shoaljs/ecs-core'
import { Replicated } from '../components.ts'
import { type Layout, PARENT } from '../protocol/protocol.ts'
import { Mirror } from '../state/mirror.ts'
import type { Ids, State } from '../state/state.ts'
import { ACKNOWLEDGEMENT_WINDOW, MAX_SLOTS } from '../wire/snapshots.ts'
import { EMPTY, type Frame } from './frame.ts'
import { SnapshotEncoder } from './snapshot-encoder.ts'

/** The most cells and characters of one entity. Even at their worst they fit the largest packet. */
const MAX_WEIGHT = 25_000
const MAX_ID = 2 ** 31 - 1

/** How many cells and characters a state has. */
export function weightOf({ types, rows }: State): number {
  let weight = 0
  for (const wire of types) {
    const row = rows[wire.index] ?? []
    weight += row.length
    if (!wire.isPlain) for (const cell of row) if (typeof cell === 'string') weight += cell.length
  }
  return weight
}

/**
 * The server's replicated entities. Each has an id, which references carry and which is not used again, and a slot,
 * which snapshots list it by and which is used again at once, so that the list stays dense.
 */
export class Registry implements Ids {
  readonly mirror: Mirror
  /** The latest frames, oldest first. */
  readonly frames: Frame[] = []
  readonly encoder: SnapshotEncoder
  // By slot. The singletons are in slot 0.
  readonly entities: Entity[] = [NO_ENTITY]
  readonly roots: Entity[] = [NO_ENTITY]
  readonly priorities: number[] = [1000]
  /** A mistake of the game's, to be thrown once all clients are served. */
  fault: unknown
  readonly #world: World
  readonly #layout: Layout
  readonly #replicated
  readonly #ids: number[] = [0]
  readonly #slots = new Map<Entity, number>()
  readonly #byId = new Map<number, Entity>()
  readonly #free: number[] = []
  readonly #reported = new Set<string>()
  #lastId = 0

  constructor(world: World, layout: Layout) {
    this.#world = world
    this.#layout = layout
    this.#replicated = world.query().with(Replicated)
    this.encoder = new SnapshotEncoder(layout.state, this.frames)
    this.mirror = new Mirror(world, layout.state, this)
  }

  /** The slot of an entity, or 0. */
  slotOf(entity: Entity): number {
    return this.#slots.get(entity) ?? 0
  }

  idOf(entity: Entity): number {
    return entity && this.#isSent(entity) ? this.#ids[this.#enter(entity)] : 0
  }

  entityOf(id: number): Entity {
    return this.#byId.get(id) ?? NO_ENTITY
  }

  #isSent(entity: Entity): boolean {
    return this.#world.isEnabled(entity, Replicated) && this.#world.isEnabled(entity)
  }

  #report(code: string, message: string): void {
    if (this.fault || this.#reported.has(message)) return
    this.#reported.add(message)
    this.fault = new ShoalError(code, message)
  }

  #enter(entity: Entity): number {
    const known = this.#slots.get(entity)
    if (known) return known
    const slot = this.#free.pop() ?? this.entities.length
    if (slot >= MAX_SLOTS) {
      this.#report('LIMIT', `A world replicates fewer than ${MAX_SLOTS} entities. The others are not sent.`)
      return 0
    }
    const { prefab } = this.#world.get(entity, Replicated)
    if (prefab && !this.#layout.prefabs.has(prefab)) {
      this.#report('NOT_IN_PROTOCOL', `Clients cannot make prefab "${prefab}". List it in the protocol's prefabs.`)
    }
    do this.#lastId = (this.#lastId % MAX_ID) + 1
    while (this.#byId.has(this.#lastId))
    this.entities[slot] = this.roots[slot] = entity
    this.#ids[slot] = this.#lastId
    this.priorities[slot] = 1
    this.#slots.set(entity, slot)
    this.#byId.set(this.#lastId, entity)
    return slot
  }

  /** Reads the world into a new frame, and forgets the frames that neither baselines nor a rewind by `reach` ticks need. */
  capture(tick: number, reach: number): Frame {
    const { entities, frames } = this
    const world = this.#world
    for (let slot = entities.length - 1; slot > 0; slot--) {
      if (!entities[slot] || this.#isSent(entities[slot])) continue
      this.#slots.delete(entities[slot])
      this.#byId.delete(this.#ids[slot])
      this.#free.push(slot)
      entities[slot] = NO_ENTITY
    }
    for (const entity of this.#replicated.toArray()) this.#enter(entity)
    const last = frames.at(-1)
    const before = last?.states
    const { priority } = world.lookup(Replicated)
    const states = entities.map((entity, slot) => {
      if (slot && !entity) return undefined
      const id = this.#ids[slot]
      const previous = before?.[slot]?.id === id ? before[slot] : undefined
      const state = this.mirror.read(entity, id, previous)
      if (slot) this.priorities[slot] = Math.max(priority.get(entity) || 0, 0.001)
      this.roots[slot] = state.rows[PARENT] ? this.#rootOf(entity) : entity
      if (state === previous || weightOf(state) <= MAX_WEIGHT) return state
      const what = slot ? `An entity with ${state.types.map(({ type }) => type.name).join(', ')}` : 'The singletons'
      this.#report(
        'LIMIT',
        `${what} went past ${MAX_WEIGHT} replicated values and characters, and is not sent. Split it.`,
      )
      return slot ? undefined : previous
    })
    const ids = new Int32Array(states.length)
    const changedAt = new Float64Array(states.length)
    for (let slot = 0; slot < states.length; slot++) {
      ids[slot] = states[slot]?.id ?? EMPTY
      changedAt[slot] = last && states[slot] === last.states[slot] ? last.changedAt[slot] : tick
    }
    const frame = { tick, states, ids, changedAt }
    frames.push(frame)
    this.encoder.reset(frame)
    while (frames.length > 1 && frames[1].tick <= tick - Math.max(reach, ACKNOWLEDGEMENT_WINDOW)) frames.shift()
    return frame
  }

  /** The topmost entity that replicated parents lead to. */
  #rootOf(entity: Entity): Entity {
    for (let root = entity; ; ) {
      const parent = this.#world.tryGet(root, Parent)?.entity
      if (!parent || !this.#slots.has(parent)) return root
      root = parent
    }
  }
}
