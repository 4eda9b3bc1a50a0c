import { type Entity, optional, type World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { ColliderSet, type OriginColumns } from '../collider-set.ts'
import { union } from '../column-scans.ts'
import { Collider, Swept } from '../components.ts'
import { CHANNELS, OFFERS, rolesMeet, SEEKS } from '../search/bands.ts'
import type { PairSearch } from '../search/pair-search.ts'
import { Contacts } from './contacts.ts'
import type { Listener } from './listener.ts'
import { FIRST, SECOND } from './pair-list.ts'
import { type Crowd, Sieve } from './sieve.ts'

/** A chunk of this many colliders is worth sifting. */
const CROWD = 1024

/**
 * Finds the contacts that some listener asks for, and hands them to all. Each listener has a channel in the colliders'
 * roles, so the search passes over the rest. Listeners that share a channel only make it find more than is needed.
 */
export class Detector {
  private readonly colliders = new ColliderSet()
  private readonly contacts = new Contacts(this.colliders)
  private readonly sieve = new Sieve()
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
    const crowds: { crowd: Crowd; sides: number[]; role: number }[] = []
    const add = ({ pose, collider, chunk }: Crowd, sides: number[], role: number, origins?: OriginColumns) => {
      if (chunk.count === 0) return
      for (const [i, listener] of listeners.entries()) listener.sides[colliders.chunkEnds.length] = sides[i]
      colliders.addChunk(pose, collider, origins, chunk, role)
    }
    this.all.eachChunk((pose, collider, swept, chunk) => {
      const sides = listeners.map((listener) => listener.sidesOf(chunk.entities[0] as Entity))
      const role = roleOf(sides)
      const origins = sweeps ? swept : undefined
      if (role === 0) return
      if (origins || chunk.count < CROWD) add({ pose, collider, chunk }, sides, role, origins)
      else crowds.push({ crowd: { pose, collider, chunk }, sides, role })
    })
    const sifts = crowds.length > 0 && !anyMeet(crowds)
    if (sifts) this.sieve.surround(colliders)
    for (const { crowd, sides, role } of crowds) add(sifts ? this.sieve.sift(crowd) : crowd, sides, role)
    this.search.run(colliders, contacts)
    for (const listener of listeners) listener.advance(contacts)
  }
}

/** The role of colliders that can be these sides of each listener. */
function roleOf(sides: readonly number[]): number {
  return sides.reduce(
    (role, side, i) => role | (((side & FIRST ? OFFERS : 0) | (side & SECOND ? SEEKS : 0)) << (i % CHANNELS)),
    0,
  )
}

/** Whether a member of one crowd could be paired with a member of the same or another, going by roles and layers. */
function anyMeet(crowds: readonly { crowd: Crowd; role: number }[]): boolean {
  const filters: { role: number; layer: number; mask: number }[] = []
  return crowds.some(({ crowd: { collider, chunk }, role }) => {
    const layer = union(collider.layer, chunk.count)
    const mask = union(collider.mask, chunk.count)
    filters.push({ role, layer, mask })
    return filters.some((other) => rolesMeet(role, other.role) && layer & other.mask && mask & other.layer)
  })
}
