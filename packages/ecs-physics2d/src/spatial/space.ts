import { cos, type Entity, NO_ENTITY, sin, slotOf, type World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { checkFinite, checkOptions, checkSize, refuse } from '../arguments.ts'
import { ColliderSet } from '../collider-set.ts'
import { ALL_LAYERS, Collider } from '../components.ts'
import { overlap } from '../geometry/overlap.ts'
import { Contact, Shape } from '../geometry/shape.ts'
import { sweep } from '../geometry/sweep.ts'
import { BoundsTree } from './bounds-tree.ts'
import { Freshness } from './freshness.ts'
import { Probe } from './probe.ts'
import type { BoxFilter, RangeFilter, Spatial, SpatialFilter, SpatialHit } from './queries.ts'

const FILTER = ['mask', 'ignore']
const BOX_FILTER = [...FILTER, 'rotation']
const RANGE_FILTER = [...FILTER, 'maxDistance']

/** The implementation of `Spatial`. */
export class Space implements Spatial {
  private readonly colliders = new ColliderSet()
  readonly tree = new BoundsTree(this.colliders)
  readonly freshness: Freshness
  private readonly all
  private readonly probe = new Probe()
  private readonly asked = new Shape()
  private readonly found = new Shape()
  private readonly contact = new Contact()
  private ignore = NO_ENTITY

  constructor(private readonly world: World) {
    this.all = world.query(Transform, Collider)
    this.freshness = new Freshness(world)
  }

  point(x: number, y: number, filter: SpatialFilter = {}): Entity[] {
    this.aim('spatial.point()', x, y, filter, FILTER)
    return this.overlapping(this.asked.setCircle(x, y, 0), true)
  }

  circle(x: number, y: number, radius: number, filter: SpatialFilter = {}): Entity[] {
    this.aim('spatial.circle()', x, y, filter, FILTER)
    checkSize('spatial.circle()', 'the radius', radius)
    return this.overlapping(this.asked.setCircle(x, y, radius), false)
  }

  box(x: number, y: number, width: number, height: number, filter: BoxFilter = {}): Entity[] {
    this.aim('spatial.box()', x, y, filter, BOX_FILTER)
    const { rotation = 0 } = filter
    checkSize('spatial.box()', 'the width', width)
    checkSize('spatial.box()', 'the height', height)
    checkFinite('spatial.box()', 'rotation', rotation)
    return this.overlapping(this.asked.setBox(x, y, width / 2, height / 2, cos(rotation), sin(rotation)), false)
  }

  ray(x: number, y: number, directionX: number, directionY: number, filter: RangeFilter = {}): SpatialHit | undefined {
    this.aim('spatial.ray()', x, y, filter, RANGE_FILTER)
    checkFinite('spatial.ray()', 'directionX', directionX)
    checkFinite('spatial.ray()', 'directionY', directionY)
    const { probe, asked, found, contact } = this
    const larger = Math.max(Math.abs(directionX), Math.abs(directionY))
    if (larger === 0) refuse('spatial.ray()', 'directionX or directionY', 'other than 0', 0)
    const [scaledX, scaledY] = [directionX / larger, directionY / larger]
    const length = Math.sqrt(scaledX * scaledX + scaledY * scaledY)
    probe.isRay = true
    // Adding zero turns -0 into 0, which the probe would divide by.
    probe.directionX = scaledX / length + 0
    probe.directionY = scaledY / length + 0
    asked.setCircle(x, y, 0)
    const hit = this.closest('spatial.ray()', filter, () => {
      // A sweep needs an end, and this one lies past the collider.
      const far = 2 * (Math.abs(found.x - x) + Math.abs(found.y - y) + found.reachX + found.reachY)
      asked.x = x + probe.directionX * far
      asked.y = y + probe.directionY * far
      return sweep(asked, found, contact) ? contact.time * far : Number.NaN
    })
    if (hit) {
      hit.x += probe.directionX * hit.distance
      hit.y += probe.directionY * hit.distance
    }
    return hit
  }

  nearest(x: number, y: number, filter: RangeFilter = {}): SpatialHit | undefined {
    this.aim('spatial.nearest()', x, y, filter, RANGE_FILTER)
    const { asked, found, contact } = this
    asked.setCircle(x, y, 0)
    const hit = this.closest('spatial.nearest()', filter, () => {
      if (!overlap(asked, found, contact)) return 0 - contact.depth
      contact.normalX = contact.normalY = 0
      return 0
    })
    if (hit) {
      hit.x -= hit.normalX * hit.distance
      hit.y -= hit.normalY * hit.distance
    }
    return hit
  }

  refresh(): void {
    this.freshness.expire()
  }

  /** Checks the arguments that all queries share, and points the probe at one spot. */
  private aim(call: string, x: number, y: number, filter: SpatialFilter, known: string[]): void {
    checkFinite(call, 'x', x)
    checkFinite(call, 'y', y)
    checkOptions(call, filter, known)
    const { mask = ALL_LAYERS, ignore = NO_ENTITY } = filter
    if (!Number.isInteger(mask) || mask < -(2 ** 31) || mask > ALL_LAYERS) refuse(call, 'mask', '32 bits', mask)
    if (typeof ignore !== 'number') refuse(call, 'ignore', 'one entity', ignore)
    const { probe } = this
    probe.x = x
    probe.y = y
    probe.reachX = probe.reachY = probe.limit = 0
    probe.isRay = false
    probe.mask = mask | 0
    this.ignore = ignore
  }

  /** Calls `visit` for each collider near the probe, with its shape in `found`. */
  private search(visit: (entity: Entity) => void): void {
    const { colliders, tree, world } = this
    if (this.freshness.needsReading()) {
      colliders.clear()
      this.all.eachChunk((pose, collider, chunk) => colliders.addChunk(pose, collider, undefined, chunk))
      tree.reset()
    }
    tree.search(this.probe, (index) => {
      const entity = colliders.entities[index] as Entity
      if (entity === this.ignore || !world.isAlive(entity)) return
      colliders.read(index, this.found)
      visit(entity)
    })
  }

  private overlapping(shape: Shape, withEdges: boolean): Entity[] {
    const { probe, found, contact } = this
    const entities: Entity[] = []
    probe.reachX = shape.reachX
    probe.reachY = shape.reachY
    this.search((entity) => {
      if (overlap(shape, found, contact) || (withEdges && contact.depth === 0)) entities.push(entity)
    })
    return entities.sort((a, b) => slotOf(a) - slotOf(b))
  }

  /** The hit for which `measure` gives the least distance, with the probe's position as its point. NaN is a miss. */
  private closest(call: string, filter: RangeFilter, measure: () => number): SpatialHit | undefined {
    const { probe, contact } = this
    const { maxDistance = Number.POSITIVE_INFINITY } = filter
    if (maxDistance !== Number.POSITIVE_INFINITY) checkSize(call, 'maxDistance', maxDistance)
    probe.limit = maxDistance
    let hit: SpatialHit | undefined
    this.search((entity) => {
      const distance = measure()
      if (!(distance <= probe.limit) || (distance === hit?.distance && slotOf(entity) > slotOf(hit.entity))) return
      probe.limit = distance
      hit = { entity, distance, x: probe.x, y: probe.y, normalX: contact.normalX + 0, normalY: contact.normalY + 0 }
    })
    return hit
  }
}
