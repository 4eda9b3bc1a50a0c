// The circles of the trigger cases, and a slow count of their overlaps to check results with.
import { seeded, times } from './workloads.mjs'

/** How many circles there are. */
export const COUNT = 50_000

/** They all turn round after this many steps, so that the crowd keeps its shape. */
export const TURN = 60

/** A square of this side holds about 12,000 overlaps between circles of radius 0.5. */
const SIDE = 572

/** The circles of a layout: `uniform`, `clustered` in 50 blobs, or `mixed`, with sizes 1,000 times apart. */
export function circlesOf(layout) {
  const random = seeded(11)
  const centres = times(50, () => [random() * SIDE * 8, random() * SIDE * 8])
  const spread = () => (random() + random() + random() - 1.5) * 40
  return times(COUNT, (i) => {
    const [x, y] =
      layout === 'clustered' ? centres[i % 50].map((centre) => centre + spread()) : [random() * SIDE, random() * SIDE]
    const radius = layout !== 'mixed' ? 0.5 : i % 5000 === 0 ? 50 : i % 2 ? 0.05 : 0.5
    return { x, y, radius: Math.fround(radius), vx: random() * 10 - 5, vy: random() * 10 - 5 }
  })
}

/** How many pairs overlap, by a sweep along x. */
export function countOverlaps(circles) {
  const sorted = circles.toSorted((a, b) => a.x - a.radius - (b.x - b.radius))
  let count = 0
  for (const [i, a] of sorted.entries()) {
    for (let j = i + 1; j < sorted.length && sorted[j].x - sorted[j].radius <= a.x + a.radius; j++) {
      const b = sorted[j]
      if ((a.x - b.x) ** 2 + (a.y - b.y) ** 2 <= (a.radius + b.radius) ** 2) count++
    }
  }
  return count
}
