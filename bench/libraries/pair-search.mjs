// flatbush and box-intersect. Only the search for pairs is timed: moving the circles is not.
import boxIntersect from 'box-intersect'
import Flatbush from 'flatbush'
import { COUNT, circlesOf, countOverlaps, TURN } from '../circles.mjs'
import { times } from '../workloads.mjs'

/** `search` is given the columns and calls back with each pair whose boxes overlap. `moved` follows each move. */
function searching(layout, search, moved) {
  const circles = circlesOf(layout)
  const [x, y, radius] = ['x', 'y', 'radius'].map((key) => Float32Array.from(circles, (circle) => circle[key]))
  let steps = 0
  let pairs = 0
  const test = (i, j) => {
    if ((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2 <= (radius[i] + radius[j]) ** 2) pairs++
  }
  return {
    ops: COUNT,
    prepare() {
      const dt = Math.floor(steps++ / TURN) % 2 ? -1 / 60 : 1 / 60
      for (let i = 0; i < COUNT; i++) {
        x[i] += circles[i].vx * dt
        y[i] += circles[i].vy * dt
      }
      moved?.(x, y, radius)
      pairs = 0
    },
    run: () => search(x, y, radius, test),
    total: () => pairs,
    expected: () => countOverlaps(times(COUNT, (i) => ({ x: x[i], y: y[i], radius: radius[i] }))),
  }
}

export const flatbush = ({ layout }) =>
  searching(layout, (x, y, radius, test) => {
    const index = new Flatbush(COUNT)
    for (let i = 0; i < COUNT; i++) index.add(x[i] - radius[i], y[i] - radius[i], x[i] + radius[i], y[i] + radius[i])
    index.finish()
    let i = 0
    // A filter that keeps nothing spares flatbush the lists of results.
    const visit = (j) => {
      if (j > i) test(i, j)
      return false
    }
    for (; i < COUNT; i++) index.search(x[i] - radius[i], y[i] - radius[i], x[i] + radius[i], y[i] + radius[i], visit)
  })

export function boxes({ layout }) {
  const all = times(COUNT, () => [0.5, 0.5, 0.5, 0.5])
  const moved = (x, y, radius) => {
    for (const [i, box] of all.entries()) {
      box[0] = x[i] - radius[i]
      box[1] = y[i] - radius[i]
      box[2] = x[i] + radius[i]
      box[3] = y[i] + radius[i]
    }
  }
  return searching(layout, (_x, _y, _radius, test) => boxIntersect(all, test), moved)
}
