/** What a spatial query looks for: a rectangle, the surroundings of a point, or a ray. */
export class Probe {
  // NaN makes V8 store these fields as doubles from the start.
  x = Number.NaN
  y = Number.NaN
  /** The half sizes of the rectangle. */
  reachX = Number.NaN
  reachY = Number.NaN
  isRay = false
  /** A ray's unit direction. */
  directionX = Number.NaN
  directionY = Number.NaN
  /** Colliders further away than this are of no interest. A search for the closest lowers it as it goes. */
  limit = Number.NaN
  mask = 0

  /** No more than the distance to anything inside the given rectangle; NaN if a ray misses it. */
  distanceTo(minX: number, minY: number, maxX: number, maxY: number): number {
    const { x, y } = this
    if (!this.isRay) {
      const gapX = positive(minX - x - this.reachX) + positive(x - maxX - this.reachX)
      const gapY = positive(minY - y - this.reachY) + positive(y - maxY - this.reachY)
      return Math.sqrt(gapX * gapX + gapY * gapY) * UNDERSTATE
    }
    const { directionX, directionY } = this
    // A ray along a side gives 0 / 0 here, which counts for nothing below.
    const enterX = ((directionX < 0 ? maxX : minX) - x) / directionX
    const leaveX = ((directionX < 0 ? minX : maxX) - x) / directionX
    const enterY = ((directionY < 0 ? maxY : minY) - y) / directionY
    const leaveY = ((directionY < 0 ? minY : maxY) - y) / directionY
    const enter = Math.max(0, enterX || 0, enterY || 0) * UNDERSTATE
    return enter > leaveX || enter > leaveY ? Number.NaN : enter
  }
}

/** `Math.max(0, value)` without a branch. */
function positive(value: number): number {
  return (value + Math.abs(value)) / 2
}

/** Keeps rounding from hiding a collider that ties with the closest so far. */
const UNDERSTATE = 1 - 1e-9
