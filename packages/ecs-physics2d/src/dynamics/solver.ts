/**
 * Pushes solid bodies apart, by moving them and by taking away the speed at which they approach. Nothing turns or bounces.
 *
 * 1. The search lists the pairs that are within a margin of each other, and they are sorted by slots.
 * 2. A swept body follows its path again, and slides along the walls (immovable bodies) that it meets.
 * 3. Each body leaves the walls, the deepest first, so that it does not catch on the seams of a tiled floor.
 * 4. For a few rounds, each pair of movable bodies parts in inverse proportion to mass, and then step 3 runs again.
 *    A body gives no ground towards the wall it last touched. Other bodies move it by less than its inner radius in
 *    a step, so no crowd can press it through a wall, or out of the margin.
 *
 * Bodies are left overlapping by a sliver, so that a trigger between two that rest against each other does not flicker.
 */
import { cos, type Entity, sin, slotOf } from '@shoaljs/ecs-core'
import { withCapacity } from '../capacity.ts'
import type { ColliderSet } from '../collider-set.ts'
import { overlap } from '../geometry/overlap.ts'
import { Contact, Shape } from '../geometry/shape.ts'
import { sweep } from '../geometry/sweep.ts'
import { Ordering } from '../ordering.ts'
import type { PairSink } from '../search/cell-hash.ts'

// The fields of a body's record in `Solver.bodies`.
/** 0 for a wall. */
export const INVERSE_MASS = 0
/** How far the solver has moved the body. Here and below, y follows x. */
export const SHIFT = 1
/** NaN for a body that `Velocity` does not move. */
export const SPEED = 3
/** The root of the hierarchy that the body is in. Bodies with the same root do not push each other. */
export const ROOT = 5
/** The shift before other bodies began to push. */
const ANCHOR = 6
/** The normal of the wall that the body last touched, or zero. */
const WALL = 8
/** The length of a record. */
export const BODY = 10

/** The overlap that is left, as a share of the smaller movable body's inner radius. */
const SLIVER = 0.002
/** How far other bodies can move one in a step, as a share of its inner radius. */
const FURTHEST_PUSH = 0.9
/** How many walls a body slides along, or is moved out of, in one go. */
const WALLS = 4
const GOLDEN_ANGLE = 2.399963229728653

/** Pairs of collider indexes, each followed by their two slots. */
class Pairs {
  count = 0
  private records = new Int32Array(0)
  private readonly ordering = new Ordering()

  add(a: number, b: number, entities: Float64Array): void {
    const at = this.count++ * 4
    if (at + 4 > this.records.length) this.records = withCapacity(this.records, at + 4)
    this.records[at] = a
    this.records[at + 1] = b
    this.records[at + 2] = slotOf(entities[a] as Entity)
    this.records[at + 3] = slotOf(entities[b] as Entity)
  }

  sort(): void {
    this.ordering.reset(this.count)
    this.ordering.sortBy(this.records, 4, 3)
    this.ordering.sortBy(this.records, 4, 2)
  }

  first(place: number): number {
    return this.records[this.ordering.items[place] * 4]
  }

  second(place: number): number {
    return this.records[this.ordering.items[place] * 4 + 1]
  }

  /** The place after the last pair that has the same first side as the one at `start`. */
  endOfRun(start: number): number {
    let end = start + 1
    while (end < this.count && this.first(end) === this.first(start)) end++
    return end
  }
}

/** Resolves the overlaps among one set of bodies. */
export class Solver implements PairSink {
  /** A record for each collider. The owner fills in mass, speed and root, and reads shift and speed. */
  bodies = new Float64Array(0)
  private readonly colliders: ColliderSet
  private readonly movablePairs = new Pairs()
  /** The movable body comes first. */
  private readonly wallPairs = new Pairs()
  private readonly a = new Shape()
  private readonly b = new Shape()
  private readonly contact = new Contact()
  /** The wall contact that matters most so far. */
  private readonly chosen = new Contact()
  /** The square of the speed that the faster body of a colliding pair had. */
  private squaredLimit = Number.NaN

  constructor(colliders: ColliderSet) {
    this.colliders = colliders
  }

  /** Makes blank records for the colliders from `start` on. */
  addRecords(start: number): void {
    this.bodies = withCapacity(this.bodies, this.colliders.count * BODY)
    this.bodies.fill(0, start * BODY, this.colliders.count * BODY)
  }

  test(a: number, b: number): void {
    const { bodies } = this
    const { layers, masks, entities } = this.colliders
    if ((layers[a] & masks[b]) === 0 || (layers[b] & masks[a]) === 0) return
    if (bodies[a * BODY + ROOT] === bodies[b * BODY + ROOT]) return
    const aMoves = bodies[a * BODY + INVERSE_MASS] > 0
    const bMoves = bodies[b * BODY + INVERSE_MASS] > 0
    if (!aMoves && !bMoves) return
    const aFirst = aMoves && bMoves ? slotOf(entities[a] as Entity) < slotOf(entities[b] as Entity) : aMoves
    const pairs = aMoves && bMoves ? this.movablePairs : this.wallPairs
    pairs.add(aFirst ? a : b, aFirst ? b : a, entities)
  }

  /** Resolves the pairs that the search has handed over, and forgets them. */
  solve(rounds: number): void {
    const { movablePairs, wallPairs, bodies } = this
    movablePairs.sort()
    wallPairs.sort()
    for (let start = 0, end = 0; start < wallPairs.count; start = end) {
      end = wallPairs.endOfRun(start)
      this.slide(start, end)
      this.leaveWalls(start, end)
      const body = wallPairs.first(start) * BODY
      bodies[body + ANCHOR] = bodies[body + SHIFT]
      bodies[body + ANCHOR + 1] = bodies[body + SHIFT + 1]
    }
    for (let round = 0; round < rounds && movablePairs.count > 0; round++) {
      for (let i = 0; i < movablePairs.count; i++) this.part(movablePairs.first(i), movablePairs.second(i))
      for (let start = 0, end = 0; start < wallPairs.count; start = end) {
        end = wallPairs.endOfRun(start)
        this.leaveWalls(start, end)
      }
    }
    movablePairs.count = wallPairs.count = 0
  }

  /** Reads a body's shape at the place that it has been pushed to. */
  private read(index: number, shape: Shape): void {
    this.colliders.read(index, shape)
    shape.x += this.bodies[index * BODY + SHIFT]
    shape.y += this.bodies[index * BODY + SHIFT + 1]
  }

  private choose(): void {
    const { chosen, contact } = this
    chosen.normalX = contact.normalX
    chosen.normalY = contact.normalY
    chosen.depth = contact.depth
    chosen.time = contact.time
  }

  /** Takes a swept body along its path, among the walls of the pairs from `start` to `end`. */
  private slide(start: number, end: number): void {
    const { a, chosen, bodies } = this
    const index = this.wallPairs.first(start)
    this.colliders.read(index, a)
    if (!a.moves) return
    const { x, y } = a
    // The body shrinks a little for each leg, so that the wall it rests on is not met again.
    const shrink = a.innerRadius * SLIVER * 2
    for (let leg = 1; leg <= WALLS; leg++) {
      if (a.isBox) {
        a.halfWidth -= shrink
        a.halfHeight -= shrink
      } else a.radius -= shrink
      const wall = this.firstWallOnPath(start, end)
      if (wall < 0) break
      a.fromX += (a.x - a.fromX) * chosen.time
      a.fromY += (a.y - a.fromY) * chosen.time
      const into = (a.x - a.fromX) * chosen.normalX + (a.y - a.fromY) * chosen.normalY
      a.x = leg === WALLS ? a.fromX : a.x - into * chosen.normalX
      a.y = leg === WALLS ? a.fromY : a.y - into * chosen.normalY
      this.stopAgainst(index, wall)
    }
    bodies[index * BODY + SHIFT] = a.x - x
    bodies[index * BODY + SHIFT + 1] = a.y - y
  }

  /** Chooses the first wall that shape `a` moves into. Returns -1 if there is none. */
  private firstWallOnPath(start: number, end: number): number {
    const { a, b, contact, chosen } = this
    let first = -1
    for (let i = start; i < end; i++) {
      const wall = this.wallPairs.second(i)
      this.colliders.read(wall, b)
      b.fromX = b.x
      b.fromY = b.y
      if (!sweep(a, b, contact) || (first >= 0 && contact.time >= chosen.time)) continue
      const { x, y } = a
      if (contact.normalX === 0 && contact.normalY === 0) {
        // It starts inside, so the normal is the shortest way out from there.
        a.x = a.fromX
        a.y = a.fromY
        overlap(a, b, contact)
        a.x = x
        a.y = y
      }
      if ((x - a.fromX) * contact.normalX + (y - a.fromY) * contact.normalY >= -a.innerRadius * SLIVER) continue
      first = wall
      this.choose()
    }
    return first
  }

  /** Moves a body out of the walls of the pairs from `start` to `end`. */
  private leaveWalls(start: number, end: number): void {
    const { a, b, contact, chosen, bodies, wallPairs } = this
    const index = wallPairs.first(start)
    for (let pass = 0; pass < WALLS; pass++) {
      this.read(index, a)
      let deepest = -1
      for (let i = start; i < end; i++) {
        this.colliders.read(wallPairs.second(i), b)
        if (!overlap(a, b, contact) || (deepest >= 0 && contact.depth <= chosen.depth)) continue
        deepest = wallPairs.second(i)
        this.choose()
      }
      if (deepest < 0) return
      const sliver = a.innerRadius * SLIVER
      const resting = chosen.depth <= sliver * 1.5
      if (resting && pass > 0) return
      bodies[index * BODY + WALL] = chosen.normalX
      bodies[index * BODY + WALL + 1] = chosen.normalY
      if (resting) return
      bodies[index * BODY + SHIFT] += chosen.normalX * (chosen.depth - sliver)
      bodies[index * BODY + SHIFT + 1] += chosen.normalY * (chosen.depth - sliver)
      this.stopAgainst(index, deepest)
    }
  }

  /** Takes away the speed at which a body approaches the chosen wall. */
  private stopAgainst(index: number, wall: number): void {
    const { bodies } = this
    const { normalX, normalY } = this.chosen
    const speed = index * BODY + SPEED
    const approach =
      (bodies[speed] - (bodies[wall * BODY + SPEED] || 0)) * normalX +
      (bodies[speed + 1] - (bodies[wall * BODY + SPEED + 1] || 0)) * normalY
    if (!(approach < 0)) return
    bodies[speed] -= approach * normalX
    bodies[speed + 1] -= approach * normalY
  }

  /** Pushes two movable bodies apart. */
  private part(first: number, second: number): void {
    const { a, b, contact, bodies } = this
    this.read(first, a)
    this.read(second, b)
    if (!overlap(a, b, contact)) return
    const sliver = Math.min(a.innerRadius, b.innerRadius) * SLIVER
    if (contact.depth <= sliver * 1.5) return
    if (a.x === b.x && a.y === b.y && !a.isBox && !b.isBox) {
      // Circles on one spot may part in any direction. One for all would spread a pile into a line.
      const angle = slotOf(this.colliders.entities[second] as Entity) * GOLDEN_ANGLE
      contact.normalX = cos(angle)
      contact.normalY = sin(angle)
    }
    const { normalX, normalY } = contact
    const p = first * BODY
    const q = second * BODY
    // The way that each gives under a unit push: along the normal, less the part that leads into its wall.
    const blockedP = Math.min(0, normalX * bodies[p + WALL] + normalY * bodies[p + WALL + 1])
    const blockedQ = Math.max(0, normalX * bodies[q + WALL] + normalY * bodies[q + WALL + 1])
    const pX = (normalX - blockedP * bodies[p + WALL]) * bodies[p + INVERSE_MASS]
    const pY = (normalY - blockedP * bodies[p + WALL + 1]) * bodies[p + INVERSE_MASS]
    const qX = (normalX - blockedQ * bodies[q + WALL]) * bodies[q + INVERSE_MASS]
    const qY = (normalY - blockedQ * bodies[q + WALL + 1]) * bodies[q + INVERSE_MASS]
    // Between two walls there is next to no give, and dividing by it would shoot the bodies out sideways.
    const leastGive = Math.min(bodies[p + INVERSE_MASS], bodies[q + INVERSE_MASS]) / 4
    const give = Math.max((pX + qX) * normalX + (pY + qY) * normalY, leastGive)
    const push = (contact.depth - sliver) / give
    bodies[p + SHIFT] += pX * push
    bodies[p + SHIFT + 1] += pY * push
    bodies[q + SHIFT] -= qX * push
    bodies[q + SHIFT + 1] -= qY * push
    this.limitShift(p, a)
    this.limitShift(q, b)
    const speedPX = bodies[p + SPEED]
    const speedPY = bodies[p + SPEED + 1]
    const speedQX = bodies[q + SPEED]
    const speedQY = bodies[q + SPEED + 1]
    const impulse = ((speedQX - speedPX) * normalX + (speedQY - speedPY) * normalY) / give
    if (!(impulse > 0 && impulse < Number.POSITIVE_INFINITY)) return
    // A light body wedged between heavy ones would be shot out, fast enough to jump a wall.
    this.squaredLimit = Math.max(speedPX * speedPX + speedPY * speedPY, speedQX * speedQX + speedQY * speedQY)
    bodies[p + SPEED] += pX * impulse
    bodies[p + SPEED + 1] += pY * impulse
    bodies[q + SPEED] -= qX * impulse
    bodies[q + SPEED + 1] -= qY * impulse
    this.limitSpeed(p)
    this.limitSpeed(q)
  }

  private limitSpeed(body: number): void {
    const { bodies, squaredLimit } = this
    const x = bodies[body + SPEED]
    const y = bodies[body + SPEED + 1]
    if (x * x + y * y <= squaredLimit) return
    const share = Math.sqrt(squaredLimit / (x * x + y * y))
    bodies[body + SPEED] = x * share
    bodies[body + SPEED + 1] = y * share
  }

  private limitShift(body: number, shape: Shape): void {
    const { bodies } = this
    const x = bodies[body + SHIFT] - bodies[body + ANCHOR]
    const y = bodies[body + SHIFT + 1] - bodies[body + ANCHOR + 1]
    const limit = shape.innerRadius * FURTHEST_PUSH
    if (x * x + y * y <= limit * limit) return
    const share = limit / Math.sqrt(x * x + y * y)
    bodies[body + SHIFT] = bodies[body + ANCHOR] + x * share
    bodies[body + SHIFT + 1] = bodies[body + ANCHOR + 1] + y * share
  }
}
