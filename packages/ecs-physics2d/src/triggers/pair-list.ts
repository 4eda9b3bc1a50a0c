/**
 * The pairs that one listener knows to overlap, and the events that take it from one step to the next.
 *
 * Pairs are kept sorted by the slots of their two sides, which neither row order nor the grid can change. A step sorts
 * its contacts the same way and walks both lists side by side: a pair only in the old list exits, one only in the new list
 * enters. Since the list holds handles, an exit needs nothing from its entities, which may be long dead.
 */
import { type Entity, slotOf } from '@shoaljs/ecs-core'
import { withCapacity } from '../capacity.ts'
import { Ordering } from '../ordering.ts'
import { type Contacts, PARTING } from './contacts.ts'
import { ENTER, type EventLog, EXIT } from './event-log.ts'

/** The sides of a listener that a chunk's entities can be, as bits. */
export const FIRST = 1
/** See `FIRST`. */
export const SECOND = 2

/** Which half of a double holds its sign and exponent on this machine. */
const HIGH_WORD = new Int32Array(new Float64Array([1]).buffer)[1] === 0 ? 0 : 1

/** A sorted list of overlapping pairs. */
export class PairList {
  count = 0
  /** Two handles for each pair. */
  pairs = new Float64Array(0)
  /** 1 for each pair that entered in the latest step. */
  fresh = new Uint8Array(0)
  private previous = new Float64Array(0)
  private readonly ordering = new Ordering()
  /** For each contact that fits the listener: both slots, and where its first side is in the contacts' pairs. */
  private matches = new Int32Array(0)
  private enters = new Int32Array(0)
  private enterTimes = new Float64Array(0)
  private enterTimeBits = new Int32Array(0)

  /**
   * Becomes the pairs of `contacts` that fit, and logs the exits, then the enters from the earliest contact on.
   * `sides` has an entry for each chunk number. If `symmetric`, a pair is listed one way round only.
   */
  advance(contacts: Contacts, sides: readonly number[], symmetric: boolean, log: EventLog): void {
    const matched = this.match(contacts, sides, symmetric)
    const { ordering } = this
    ordering.reset(matched)
    ordering.sortBy(this.matches, 3, 1)
    ordering.sortBy(this.matches, 3, 0)
    log.reserve(this.count + matched)
    this.reserve(matched)
    const entered = this.merge(contacts, matched, log)
    // Times are not negative, so they sort like their bits.
    ordering.reset(entered)
    ordering.sortBy(this.enterTimeBits, 2, 1 - HIGH_WORD)
    ordering.sortBy(this.enterTimeBits, 2, HIGH_WORD)
    for (let i = 0; i < entered; i++) log.push(ENTER, this.pairs, this.enters[ordering.items[i]])
  }

  /** Replaces the contents with copies. */
  assign(pairs: ArrayLike<number>, fresh: ArrayLike<number>): void {
    this.reserve(fresh.length)
    this.pairs.set(pairs)
    this.fresh.set(fresh)
    this.count = fresh.length
  }

  private match({ count, pairs, colliders }: Contacts, sides: readonly number[], symmetric: boolean): number {
    const { entities, chunks } = colliders
    this.matches = withCapacity(this.matches, count * (symmetric ? 3 : 6))
    const { matches } = this
    let end = 0
    for (let at = 0; at < count * 2; at += 2) {
      const a = pairs[at]
      const b = pairs[at + 1]
      const forwards = (sides[chunks[a]] & FIRST) !== 0 && (sides[chunks[b]] & SECOND) !== 0
      const backwards = (sides[chunks[b]] & FIRST) !== 0 && (sides[chunks[a]] & SECOND) !== 0
      if (!forwards && !backwards) continue
      const slotA = slotOf(entities[a] as Entity)
      const slotB = slotOf(entities[b] as Entity)
      if (symmetric ? slotA < slotB : forwards) {
        matches[end++] = slotA
        matches[end++] = slotB
        matches[end++] = at
      }
      if (symmetric ? slotB < slotA : backwards) {
        matches[end++] = slotB
        matches[end++] = slotA
        matches[end++] = at + 1
      }
    }
    return end / 3
  }

  /** Builds the new list, logs the exits, and notes the enters with their times. Returns how many entered. */
  private merge(contacts: Contacts, matched: number, log: EventLog): number {
    const { pairs: old, previous: pairs, count: oldCount, fresh, matches, enters, enterTimes } = this
    const { entities } = contacts.colliders
    const { items } = this.ordering
    let next = 0
    let count = 0
    let entered = 0
    for (let i = 0; i < matched; i++) {
      const match = items[i] * 3
      const at = matches[match + 2]
      const a = entities[contacts.pairs[at]]
      const b = entities[contacts.pairs[at ^ 1]]
      let known = false
      for (; next < oldCount && !known; next++) {
        known = old[next * 2] === a && old[next * 2 + 1] === b
        if (known) continue
        const ahead = slotOf(old[next * 2] as Entity) - matches[match]
        if (ahead > 0 || (ahead === 0 && slotOf(old[next * 2 + 1] as Entity) > matches[match + 1])) break
        log.push(EXIT, old, next)
      }
      const time = contacts.times[at >> 1]
      if (known && time === PARTING) {
        log.push(EXIT, old, next - 1)
        continue
      }
      if (!known) {
        enters[entered] = count
        enterTimes[entered++] = Math.max(time, 0)
      }
      pairs[count * 2] = a
      pairs[count * 2 + 1] = b
      fresh[count++] = known ? 0 : 1
    }
    for (; next < oldCount; next++) log.push(EXIT, old, next)
    this.pairs = pairs
    this.previous = old
    this.count = count
    return entered
  }

  private reserve(count: number): void {
    if (count <= this.fresh.length) return
    this.fresh = withCapacity(this.fresh, count)
    this.pairs = withCapacity(this.pairs, this.fresh.length * 2)
    this.previous = withCapacity(this.previous, this.fresh.length * 2)
    this.enters = withCapacity(this.enters, this.fresh.length)
    this.enterTimes = withCapacity(this.enterTimes, this.fresh.length)
    this.enterTimeBits = new Int32Array(this.enterTimes.buffer)
  }
}
