import { type Entity, NO_ENTITY, Parent, type Prefab, type World } from '@shoaljs/ecs-core'
import { LocallyOwned, Replicated } from '../components.ts'
import { type Layout, PARENT, PREFAB, REPLICATED, type WireType } from '../protocol/protocol.ts'
import { Mirror } from '../state/mirror.ts'
import { type Ids, identityOf, ownerOf, type Row, type Sample, type State } from '../state/state.ts'

/** For how many ticks after a client has destroyed an entity it gives the server time to do the same. */
export const GRACE = 12

/** A client's record of one replicated entity. It is there before the entity is shown, and after it is destroyed. */
export class Replica {
  entity = NO_ENTITY
  isPredicted = false
  /** The server's newest word on it. A predicted spawn has none yet. */
  confirmed: Sample | undefined = undefined
  /** Oldest first: if predicted, the states that were predicted; if interpolated, those yet to be passed. */
  samples: Sample[] = []
  /** The tick at which this client destroyed it, if it did. */
  diedAt: number | undefined = undefined
  /** The tick of the snapshot that first lacked it. */
  goneAt = Number.POSITIVE_INFINITY
  /** Interpolated: the state that the entity was last given. */
  shown: State | undefined = undefined
  /** Predicted: whether `confirmed` has yet to be compared, and whether prediction has yet to begin. */
  isUnchecked = false
  isFresh = false
  /** Predicted: the tick after which the replay under way simulates it. */
  wakesAfter = 0
  /** If this client predicted its spawn: the id that it had until the server's was known. It is negative. */
  ownId = 0

  constructor(public id: number) {}
}

/** The replicas of one client, and the making and destroying of their entities. */
export class Replicas implements Ids {
  /** The id of this client. */
  client = 0
  /** The tick being predicted. */
  tick = 0
  /** Grows whenever an id gains an entity, so that references to it can be written. */
  arrivals = 0
  readonly mirror: Mirror
  readonly byId = new Map<number, Replica>()
  readonly predicted = new Set<Replica>()
  readonly interpolated = new Set<Replica>()
  readonly #world: World
  readonly #layout: Layout
  /** By the cell that names a prefab. */
  readonly #recipes: (Prefab | undefined)[]
  readonly #byEntity = new Map<Entity, Replica>()
  /** The server's ids that have gained an entity since `fillRefs`. */
  readonly #arrived = new Set<number>()

  constructor(world: World, layout: Layout) {
    const { toValue } = layout.state[REPLICATED].codecs[PREFAB]
    this.#world = world
    this.#layout = layout
    this.#recipes = Array.from({ length: layout.prefabs.size + 1 }, (_, cell) =>
      layout.prefabs.get(toValue(cell) as string),
    )
    this.mirror = new Mirror(world, layout.state, this)
    world.onRemove(Replicated, (entity) => {
      const replica = this.#byEntity.get(entity)
      if (!replica) return
      this.#unlink(replica)
      replica.diedAt = Math.min(replica.diedAt ?? this.tick, this.tick)
    })
  }

  idOf(entity: Entity): number {
    return this.#byEntity.get(entity)?.id ?? 0
  }

  entityOf(id: number): Entity {
    return this.byId.get(id)?.entity ?? NO_ENTITY
  }

  link(replica: Replica, entity: Entity): void {
    replica.entity = entity
    this.#byEntity.set(entity, replica)
    this.arrivals++
    if (replica.id > 0) this.#arrived.add(replica.id)
  }

  /** Points predicted entities at what has just arrived. A rollback would too, but may be long in coming under a cap. */
  fillRefs(): void {
    if (!this.#arrived.size) return
    for (const { entity, confirmed } of this.predicted) {
      if (entity && confirmed) this.mirror.fillRefs(entity, confirmed.state, this.#arrived)
    }
    this.#arrived.clear()
  }

  #unlink(replica: Replica): void {
    this.#byEntity.delete(replica.entity)
    replica.entity = NO_ENTITY
    replica.shown = undefined
  }

  /** Whether `wire` is `Parent`, and the state's parent is not in this world. */
  lacksParent(wire: WireType, state: State): boolean {
    return wire.index === PARENT && !this.entityOf(state.rows[PARENT]?.[0] as number)
  }

  /** Gives a replica its entity, with all values in place for observers. */
  spawn(replica: Replica, state: State): void {
    const recipe = this.#recipes[identityOf(state, PREFAB)]
    const parts = state.types.flatMap((wire) => {
      return this.lacksParent(wire, state) ? [] : this.mirror.partOf(wire, state.rows[wire.index] as Row)
    })
    if (ownerOf(state) === this.client) parts.push(LocallyOwned)
    const entity = this.#world.spawn(...(recipe ? [recipe] : []), ...parts)
    // An observer may have destroyed it already.
    if (this.#world.isAlive(entity)) this.link(replica, entity)
    else replica.diedAt = this.tick
  }

  /** Makes a replica's entity agree with a state. */
  write({ entity }: Replica, state: State): void {
    if (!entity) return
    this.mirror.write(entity, state, this.#recipes[identityOf(state, PREFAB)])
    this.markOwnership(entity, state)
  }

  markOwnership(entity: Entity, state: State): void {
    if (ownerOf(state) === this.client) this.#world.add(entity, LocallyOwned)
    else this.#world.remove(entity, LocallyOwned)
  }

  /** Gives each heir the state of the entity that it stands for, and points the references of predicted entities at it. */
  succeed(heirs: ReadonlyMap<Entity, Entity>): void {
    const { mirror } = this
    for (const [entity, heir] of heirs) this.#byEntity.set(entity, this.#byEntity.get(heir) as Replica)
    for (const [entity, heir] of heirs) {
      const replica = this.#byEntity.get(heir)
      if (replica) this.write(replica, mirror.read(entity, 0, undefined))
    }
    if (this.#layout.state.some((wire) => wire.hasRefs && wire.index !== PARENT)) {
      for (const { entity } of this.predicted) if (entity && this.#world.isEnabled(entity)) mirror.rewriteRefs(entity)
    }
    for (const entity of heirs.keys()) this.#byEntity.delete(entity)
  }

  /** Destroys a replica's entity. Its replicated children stay until their own time comes. */
  destroy(replica: Replica): void {
    const { entity } = replica
    if (!entity) return
    this.#unlink(replica)
    for (const child of this.#world.children(entity)) if (this.#byEntity.has(child)) this.#world.remove(child, Parent)
    this.#world.destroy(entity)
  }

  /** Destroys a replica's entity, and forgets the replica. */
  discard(replica: Replica): void {
    for (const id of [replica.id, replica.ownId]) if (this.byId.get(id) === replica) this.byId.delete(id)
    this.predicted.delete(replica)
    this.interpolated.delete(replica)
    this.destroy(replica)
  }

  clear(): void {
    for (const replica of [...this.predicted, ...this.interpolated]) this.discard(replica)
  }
}
