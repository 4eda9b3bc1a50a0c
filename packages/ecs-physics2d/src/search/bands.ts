/**
 * Splits colliders into bands, so that a search never visits pairs that cannot matter and each grid holds one size.
 *
 * 1. Colliders with equal layer, mask and role are of one kind. Past `EXACT_KINDS` kinds, the rest are lumped by their
 *    highest layer, with the union of their filters; the exact filter is still applied to each pair that is found.
 * 2. Kinds that meet the very same kinds form one family, so thirty layers that all hit each other need one grid.
 * 3. A family is cut by size, in powers of two, and neighbouring sizes are joined unless that would crowd the cells.
 *
 * A bin is a kind and the `f32` exponent of a size. One pass counts the bins, and one more sorts indexes by band.
 */
import { withCapacity } from '../capacity.ts'
import type { ColliderSet } from '../collider-set.ts'
import { bitsOf } from '../column-scans.ts'

const EXACT_KINDS = 64
const KINDS = EXACT_KINDS + 33
const EXPONENTS = 256
/** The exponent of NaN, which marks colliders that take no part. */
const INVALID = 255
const LOOKUP_SIZE = 256
/** How many times more numerous than a band the colliders 1 and 2 exponents smaller may be, and still join it. */
const JOIN_LIMITS = [0, 8, 1]

/** A role has 16 channels. Two colliders are of interest to each other if one offers in a channel that the other seeks in. */
export const CHANNELS = 16
/** The bit that offers in the first channel. */
export const OFFERS = 1
/** The bit that seeks in the first channel. */
export const SEEKS = 1 << CHANNELS

/** Whether colliders with these roles are of interest to each other. */
export function rolesMeet(a: number, b: number): boolean {
  return ((a & (b >>> CHANNELS)) | (b & (a >>> CHANNELS))) !== 0
}

// These are large, and all zero again after each split, so every world uses the same ones.
const binCounts = new Int32Array(KINDS * EXPONENTS)
const binReach = new Float32Array(KINDS * EXPONENTS * 2)
const binReachBits = new Int32Array(binReach.buffer)

/** Colliders of one family and about one size: `members[start]` up to `members[end]`. */
export class Band {
  start = 0
  end = 0
  count = 0
  /** The largest half sizes among the members. */
  reachX = 0
  reachY = 0
  /** Any kind of the family. */
  readonly kind: number

  constructor(kind: number) {
    this.kind = kind
  }
}

/** The bands of one search. */
export class Bands {
  /** The most numerous band comes first. Colliders that can meet nothing are in none. */
  list: Band[] = []
  members = new Int32Array(0)
  /** 0, 1, 2 and so on, to copy from. */
  private counting = new Int32Array(0)
  private binOf = new Uint16Array(0)
  private usedBins: number[] = []
  private exactKinds = 0
  /** Open addressing from a filter to its kind plus one. */
  private readonly lookup = new Uint8Array(LOOKUP_SIZE)
  private readonly layers = new Int32Array(KINDS)
  private readonly masks = new Int32Array(KINDS)
  private readonly roles = new Int32Array(KINDS)

  /** Sorts the colliders into bands. */
  split(colliders: ColliderSet): void {
    this.binOf = withCapacity(this.binOf, colliders.count)
    this.members = withCapacity(this.members, colliders.count)
    this.exactKinds = 0
    this.lookup.fill(0)
    this.layers.fill(0)
    this.masks.fill(0)
    this.roles.fill(0)
    this.usedBins = []
    this.countBins(colliders)
    this.assignPlaces(this.joinBins())
    this.distribute(colliders)
    for (const bin of this.usedBins) binCounts[bin] = binReachBits[bin * 2] = binReachBits[bin * 2 + 1] = 0
  }

  /** Whether members of the two bands may form pairs. */
  meet(a: Band, b: Band): boolean {
    return this.kindsMeet(a.kind, b.kind)
  }

  private kindsMeet(a: number, b: number): boolean {
    const { layers, masks, roles } = this
    return (layers[a] & masks[b]) !== 0 && (layers[b] & masks[a]) !== 0 && rolesMeet(roles[a], roles[b])
  }

  private countBins(colliders: ColliderSet): void {
    const { count, layers, masks, roles, chunkEnds, alike } = colliders
    const { binOf } = this
    // Sizes are not negative, so they compare like their bits.
    const bitsX = bitsOf(colliders.reachX, count)
    const bitsY = bitsOf(colliders.reachY, count)
    for (let chunk = 0, start = 0; chunk < chunkEnds.length; start = chunkEnds[chunk++]) {
      // Where colliders are alike, the first stands for all.
      const end = alike[chunk] ? start + 1 : chunkEnds[chunk]
      const weight = alike[chunk] ? chunkEnds[chunk] - start : 1
      for (let index = start, kind = -1, layer = 0, mask = 0, role = 0; index < end; index++) {
        if (kind < 0 || (layers[index] | 0) !== layer || (masks[index] | 0) !== mask || roles[index] !== role) {
          layer = layers[index] | 0
          mask = masks[index] | 0
          role = roles[index]
          kind = this.kindOf(layer, mask, role)
        }
        const reachX = bitsX[index] & 0x7fffffff
        const reachY = bitsY[index] & 0x7fffffff
        const bin = kind * EXPONENTS + (Math.max(reachX, reachY) >> 23)
        const before = binCounts[bin]
        if (before === 0) this.usedBins.push(bin)
        binCounts[bin] = before + weight
        binOf[index] = bin
        if (reachX > binReachBits[bin * 2]) binReachBits[bin * 2] = reachX
        if (reachY > binReachBits[bin * 2 + 1]) binReachBits[bin * 2 + 1] = reachY
      }
    }
  }

  private kindOf(layer: number, mask: number, role: number): number {
    const { lookup, layers, masks, roles } = this
    let at = Math.imul(Math.imul(layer, 0x9e3779b1) ^ Math.imul(mask, 0x85ebca6b) ^ role, 0xc2b2ae35) >>> 24
    for (; lookup[at] !== 0; at = (at + 1) % LOOKUP_SIZE) {
      const kind = lookup[at] - 1
      if (layers[kind] === layer && masks[kind] === mask && roles[kind] === role) return kind
    }
    let kind = EXACT_KINDS + Math.clz32(mask === 0 ? 0 : layer)
    if (this.exactKinds < EXACT_KINDS) {
      kind = this.exactKinds++
      lookup[at] = kind + 1
    }
    layers[kind] |= layer
    masks[kind] |= mask
    roles[kind] |= role
    return kind
  }

  /** Makes the bands, and returns the band of each bin that has one. */
  private joinBins(): Map<number, Band> {
    const bands = new Map<number, Band>()
    this.list = []
    for (const bins of this.families()) {
      const sizes = new Map<number, number>()
      for (const bin of bins) sizes.set(bin % EXPONENTS, (sizes.get(bin % EXPONENTS) ?? 0) + binCounts[bin])
      bins.sort((a, b) => (b % EXPONENTS) - (a % EXPONENTS))
      let band: Band | undefined
      let top = INVALID
      let previous = INVALID
      for (const bin of bins) {
        const exponent = bin % EXPONENTS
        const joins = (larger: Band) => (sizes.get(exponent) ?? 0) <= larger.count * (JOIN_LIMITS[top - exponent] ?? 0)
        if (!band || (exponent !== previous && !joins(band))) {
          band = new Band(Math.floor(bin / EXPONENTS))
          this.list.push(band)
          top = exponent
        }
        previous = exponent
        band.count += binCounts[bin]
        band.reachX = Math.max(band.reachX, binReach[bin * 2])
        band.reachY = Math.max(band.reachY, binReach[bin * 2 + 1])
        bands.set(bin, band)
      }
    }
    this.list.sort((a, b) => b.count - a.count)
    return bands
  }

  /** The valid bins that can meet something, grouped by the kinds they meet. */
  private families(): Iterable<number[]> {
    const binsOfKind = new Map<number, number[]>()
    for (const bin of this.usedBins)
      if (bin % EXPONENTS !== INVALID) append(binsOfKind, Math.floor(bin / EXPONENTS), [bin])
    const kinds = [...binsOfKind.keys()]
    const families = new Map<string, number[]>()
    for (const [kind, bins] of binsOfKind) {
      const met = kinds.filter((other) => this.kindsMeet(kind, other))
      if (met.length > 0) append(families, met.join(), bins)
    }
    return families.values()
  }

  /** Turns each bin's count into its first place in `members`. Bins without a band go last. */
  private assignPlaces(bands: Map<number, Band>): void {
    const rest = new Band(0)
    for (const band of this.list) {
      band.start = band.end = rest.end
      rest.end += band.count
    }
    for (const bin of this.usedBins) {
      const band = bands.get(bin) ?? rest
      const count = binCounts[bin]
      binCounts[bin] = band.end
      band.end += count
    }
  }

  private distribute({ chunkEnds, alike, count }: ColliderSet): void {
    if (this.counting.length < count) this.counting = withCapacity(this.counting, count).map((_, index) => index)
    const { members, binOf } = this
    const places = binCounts
    for (let chunk = 0, start = 0; chunk < chunkEnds.length; start = chunkEnds[chunk++]) {
      const end = chunkEnds[chunk]
      if (alike[chunk]) {
        members.set(this.counting.subarray(start, end), places[binOf[start]])
        places[binOf[start]] += end - start
      } else for (let index = start; index < end; index++) members[places[binOf[index]]++] = index
    }
  }
}

function append<Key>(lists: Map<Key, number[]>, key: Key, values: number[]): void {
  const list = lists.get(key)
  if (list) list.push(...values)
  else lists.set(key, values)
}
