import { type Entity, optional, type World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { ColliderSet } from '../collider-set.ts'
import { Collider, Swept } from '../components.ts'
import { CHANNELS, OFFERS, SEEKS } from '../search/bands.ts'
import type { PairSearch } from '../search/pair-search.ts'
import { Contacts } from './contacts.ts'
import type { Listener } from './listener.ts'
import { FIRST, SECOND } from './pair-list.ts'

/**
 * Finds the contacts that some listener asks for, and hands them to all. Each listener has a channel in the colliders'
 * roles, so the search passes over the rest. Listeners that share a channel only make it find more than is needed.
 */
export class Detector {
  private readonly colliders = new ColliderSet()
  private readonly contacts = new Contacts(this.colliders)
  private readonly all

  constructor(
    world: World,
    private readonly search: PairSearch,
  ) {
    this.all = world.query(Transform, Collider, optional(Swept))
  }

  /** Brings the listeners up to date. Unless `sweeps`, swept colliders count only where they are now. */
  detect(listeners: readonly Listener[], sweeps: boolean): void {
    if (listeners.length === 0) return
    const { colliders, contacts } = this
    colliders.clear()
    contacts.count = 0
    this.all.eachChunk((pose, collider, origins, chunk) => {
      let role = 0
      listeners.forEach((listener, i) => {
        const sides = listener.sidesOf(chunk.entities[0] as Entity)
        listener.sides[colliders.chunkEnds.length] = sides
        role |= ((sides & FIRST ? OFFERS : 0) | (sides & SECOND ? SEEKS : 0)) << (i % CHANNELS)
      })
      if (role !== 0) colliders.addChunk(pose, collider, sweeps ? origins : undefined, chunk, role)
    })
    this.search.run(colliders, contacts)
    for (const listener of listeners) listener.advance(contacts)
  }
}
