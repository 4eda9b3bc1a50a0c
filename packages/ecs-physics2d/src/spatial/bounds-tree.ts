/**
 * A tree of rectangles over a set of colliders, for spatial queries. Unlike a grid it lets rays and searches for the
 * nearest skip empty space, however wide the world is.
 *
 * The tree grows only where it is used. It starts as one leaf, which the first queries simply scan. Later ones cut each
 * large leaf that they reach in two: by their mask if that excludes most of it, or else at about its median. Every node
 * knows the layers below it, so a query passes over what it cannot find. No result may depend on the shape of the tree.
 */
import { withCapacity } from '../capacity.ts'
import type { ColliderSet } from '../collider-set.ts'
import type { Probe } from './probe.ts'

const LEAF_SIZE = 8
/** Cutting the way down to a small leaf costs about as much as scanning everything this often. */
const SCANS_BEFORE_CUTTING = 3
const SAMPLES = 9

// The fields of a node. Its colliders are `items[START]` up to `items[END]`; CHILD is the first of two, or 0 in a leaf.
const START = 0
const END = 1
const CHILD = 2
const LAYERS = 3
const NODE = 4

/** An index of colliders by place. */
export class BoundsTree {
  /** Nodes and colliders looked at so far, which tests hold against the number of colliders. */
  work = 0
  private readonly colliders: ColliderSet
  private items = new Int32Array(0)
  private nodes = new Int32Array(0)
  /** For each node: least x, least y, greatest x, greatest y. */
  private boxes = new Float64Array(0)
  private nodeCount = 0
  private searches = 0
  private readonly samplesX = new Float32Array(SAMPLES)
  private readonly samplesY = new Float32Array(SAMPLES)

  constructor(colliders: ColliderSet) {
    this.colliders = colliders
  }

  /** Starts over with the colliders that are in the set now. */
  reset(): void {
    const { colliders } = this
    this.items = withCapacity(this.items, colliders.count)
    let count = 0
    for (let index = 0; index < colliders.count; index++) if (colliders.isValid(index)) this.items[count++] = index
    this.nodeCount = this.searches = 0
    this.addLeaf(0, count)
  }

  /** Calls `visit` with each collider whose layer fits and whose bounds are within the probe's limit, near ones first. */
  search(probe: Probe, visit: (index: number) => void): void {
    this.searches++
    this.descend(probe, visit, 0)
  }

  private descend(probe: Probe, visit: (index: number) => void, node: number): void {
    this.work++
    if ((this.nodes[node * NODE + LAYERS] & probe.mask) === 0 || !(this.distance(probe, node) <= probe.limit)) return
    const at = node * NODE
    const large = this.nodes[at + END] - this.nodes[at + START] > LEAF_SIZE
    if (large && this.nodes[at + CHILD] === 0 && this.searches > SCANS_BEFORE_CUTTING) this.cut(node, probe.mask)
    const child = this.nodes[at + CHILD]
    if (child === 0) {
      this.scan(probe, visit, this.nodes[at + START], this.nodes[at + END])
      return
    }
    const nearer = this.distance(probe, child + 1) < this.distance(probe, child) ? 1 : 0
    this.descend(probe, visit, child + nearer)
    this.descend(probe, visit, child + 1 - nearer)
  }

  private distance(probe: Probe, node: number): number {
    const { boxes } = this
    return probe.distanceTo(boxes[node * 4], boxes[node * 4 + 1], boxes[node * 4 + 2], boxes[node * 4 + 3])
  }

  private scan(probe: Probe, visit: (index: number) => void, start: number, end: number): void {
    const { items } = this
    const { x, y, reachX, reachY, layers } = this.colliders
    this.work += end - start
    for (let i = start; i < end; i++) {
      const index = items[i]
      if ((layers[index] & probe.mask) === 0) continue
      const minX = x[index] - reachX[index]
      const minY = y[index] - reachY[index]
      if (probe.distanceTo(minX, minY, x[index] + reachX[index], y[index] + reachY[index]) <= probe.limit) visit(index)
    }
  }

  private cut(node: number, mask: number): void {
    const { items, samplesX, samplesY } = this
    const { x, y, layers } = this.colliders
    const start = this.nodes[node * NODE + START]
    const end = this.nodes[node * NODE + END]
    let excluded = 0
    for (let i = 0; i < SAMPLES; i++) {
      const index = items[start + Math.floor(((end - start) * (i + 0.5)) / SAMPLES)]
      samplesX[i] = x[index]
      samplesY[i] = y[index]
      if ((layers[index] & mask) === 0) excluded++
    }
    const middle = excluded > SAMPLES / 2 ? this.partByMask(start, end, mask) : this.partByPlace(start, end)
    this.work += end - start
    this.nodes[node * NODE + CHILD] = this.nodeCount
    this.addLeaf(start, middle)
    this.addLeaf(middle, end)
  }

  /** Moves the colliders that fit the mask to the front, and returns where the others begin. */
  private partByMask(start: number, end: number, mask: number): number {
    const { items } = this
    const { layers } = this.colliders
    let middle = start
    for (let i = start; i < end; i++) {
      const item = items[i]
      if ((layers[item] & mask) === 0) continue
      items[i] = items[middle]
      items[middle++] = item
    }
    return middle
  }

  /** Parts the colliders at the median of the samples, along their longer side, and returns where the upper half begins. */
  private partByPlace(start: number, end: number): number {
    const { items, samplesX, samplesY } = this
    const { x, y } = this.colliders
    samplesX.sort()
    samplesY.sort()
    const wide = samplesX[SAMPLES - 1] - samplesX[0] >= samplesY[SAMPLES - 1] - samplesY[0]
    const centres = wide ? x : y
    const pivot = (wide ? samplesX : samplesY)[SAMPLES >> 1]
    // Centres equal to the pivot stop both cursors, so a pile on one spot is halved too.
    let low = start
    for (let high = end - 1; low <= high; ) {
      while (centres[items[low]] < pivot) low++
      while (centres[items[high]] > pivot) high--
      if (low > high) break
      const item = items[low]
      items[low++] = items[high]
      items[high--] = item
    }
    return low
  }

  private addLeaf(start: number, end: number): void {
    const node = this.nodeCount++
    this.nodes = withCapacity(this.nodes, this.nodeCount * NODE)
    this.boxes = withCapacity(this.boxes, this.nodeCount * 4)
    const { items, nodes, boxes } = this
    const { x, y, reachX, reachY, layers } = this.colliders
    let minX = Number.POSITIVE_INFINITY
    let minY = Number.POSITIVE_INFINITY
    let maxX = Number.NEGATIVE_INFINITY
    let maxY = Number.NEGATIVE_INFINITY
    let allLayers = 0
    for (let i = start; i < end; i++) {
      const index = items[i]
      if (x[index] - reachX[index] < minX) minX = x[index] - reachX[index]
      if (x[index] + reachX[index] > maxX) maxX = x[index] + reachX[index]
      if (y[index] - reachY[index] < minY) minY = y[index] - reachY[index]
      if (y[index] + reachY[index] > maxY) maxY = y[index] + reachY[index]
      allLayers |= layers[index]
    }
    boxes[node * 4] = minX
    boxes[node * 4 + 1] = minY
    boxes[node * 4 + 2] = maxX
    boxes[node * 4 + 3] = maxY
    nodes[node * NODE + START] = start
    nodes[node * NODE + END] = end
    nodes[node * NODE + LAYERS] = allLayers
    nodes[node * NODE + CHILD] = 0
  }
}
