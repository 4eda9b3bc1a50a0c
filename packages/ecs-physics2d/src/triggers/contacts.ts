import { withCapacity } from '../capacity.ts'
import type { ColliderSet } from '../collider-set.ts'
import { overlap } from '../geometry/overlap.ts'
import { Contact, Shape } from '../geometry/shape.ts'
import { sweep } from '../geometry/sweep.ts'
import type { PairSink } from '../search/cell-hash.ts'

/** The time of a pair that overlapped when the step began and no longer does. */
export const PARTING = -1

/** The narrow phase: keeps those pairs of the search whose layers and shapes meet in this step. */
export class Contacts implements PairSink {
  count = 0
  /** Two collider indexes for each contact. */
  pairs = new Int32Array(0)
  /** When in the step each pair first touched, from 0 to 1, or `PARTING`. Pairs with no swept side touch at 1. */
  times = new Float64Array(0)
  readonly colliders: ColliderSet
  private readonly first = new Shape()
  private readonly second = new Shape()
  private readonly contact = new Contact()

  constructor(colliders: ColliderSet) {
    this.colliders = colliders
  }

  test(a: number, b: number): void {
    const { layers, masks, detailAt, x, y, reachX } = this.colliders
    if ((layers[a] & masks[b]) === 0 || (layers[b] & masks[a]) === 0) return
    if (this.count === this.times.length) this.grow()
    this.times[this.count] = 1
    this.pairs[this.count * 2] = a
    this.pairs[this.count * 2 + 1] = b
    if ((detailAt[a] | detailAt[b]) !== 0) {
      if (this.shapesMeet(a, b)) this.count++
      return
    }
    const apartX = x[a] - x[b]
    const apartY = y[a] - y[b]
    this.count += +(Math.sqrt(apartX * apartX + apartY * apartY) < reachX[a] + reachX[b])
  }

  private shapesMeet(a: number, b: number): boolean {
    const { first, second, contact, colliders } = this
    // Rounding may depend on which shape comes first, and the order in which the search finds them must not matter.
    const inOrder = colliders.entities[a] < colliders.entities[b]
    colliders.read(inOrder ? a : b, first)
    colliders.read(inOrder ? b : a, second)
    const overlaps = overlap(first, second, contact)
    if (!(first.moves || second.moves) || !sweep(first, second, contact)) return overlaps
    const parting = !overlaps && contact.normalX === 0 && contact.normalY === 0
    this.times[this.count] = parting ? PARTING : contact.time
    return true
  }

  private grow(): void {
    this.times = withCapacity(this.times, this.count + 1)
    this.pairs = withCapacity(this.pairs, this.times.length * 2)
  }
}
