// The inputs that all libraries get, and the results that they must reach. Every value is exact in `f32`,
// so a library that stores doubles must reach the very same sums.

/** A time step that floats hold exactly. */
export const DT = 1 / 64

/** A seeded generator of numbers from 0 up to 1. */
export function seeded(seed) {
  let state = seed
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
}

/** The items in a seeded random order. */
export function shuffled(items, random = seeded(7)) {
  const copy = [...items]
  for (let i = copy.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1))
    ;[copy[i], copy[j]] = [copy[j], copy[i]]
  }
  return copy
}

/** Calls `make` with each index below `count`, and gives the results. */
export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index))
}

/** Makes `count` entities, then destroys half in random order and replaces them. Gives the living ones. */
export function churned(count, spawn, destroy) {
  const entities = shuffled(times(count, spawn))
  for (const entity of entities.splice(0, count / 2)) destroy(entity)
  return entities.concat(times(count / 2, spawn))
}

/** Adds up `read` of each item. */
export function sum(items, read) {
  let total = 0
  for (const item of items) total += read(item)
  return total
}

/** Movers have velocity (1, 2); `total` sums x and y over all of them. */
export const moving = (count, run, total) => ({ ops: count, run, total, expected: (runs) => count * runs * DT * 3 })

/** The eight players that chasers choose from. */
export const PLAYERS = times(8, (i) => ({ x: (i * 379) % 1000, y: (i * 613 + 100) % 1000 }))

/** Where chaser `index` stands. */
export const chaserAt = (index) => ({ x: (index * 7919) % 1000, y: (index * 104729 + (index >> 10)) % 997 })

/** `total` sums the x and y of all chasers' targets. */
export function chasing(count, run, total) {
  const nearest = ({ x, y }) => {
    const distance = (player) => (player.x - x) ** 2 + (player.y - y) ** 2
    const best = PLAYERS.reduce((a, b) => (distance(b) < distance(a) ? b : a))
    return best.x + best.y
  }
  return { ops: count, run, total, expected: () => sum(times(count, chaserAt), nearest) }
}

/** Each run adds `ops` to `total`: one for each value stepped, or for each entity that a query then counts. */
export const counting = (ops, run, total) => ({ ops, run, total, expected: (runs) => runs * ops })

/** The components of the four kinds of entity in the swapping case. Each starts with its place in ABCDE, from 1. */
export const SWAP_KINDS = ['AB', 'ABC', 'ABCD', 'ABCE']

/** The start value of a component in the swapping case. */
export const swapStart = (name) => 'ABCDE'.indexOf(name) + 1

/** A run swaps A with B, C with D, and C with E. `total` sums A and C over all entities. */
export const swapping = (run, total) => ({
  ops: 6000,
  run,
  total,
  expected: (runs) => (runs % 2 ? 4000 * 2 + 1000 * (3 + 4 + 5) : 4000 + 3000 * 3),
})

/**
 * Plays a small game with other components and queries, so that the library's own code has met many shapes
 * before it is timed, as it would have in a real program. Each library supplies the verbs.
 */
export function playOtherGame({ spawn, destroy, add, remove, systems }) {
  const random = seeded(3)
  const pick = () => Math.floor(random() * 8)
  const create = () => spawn([...new Set([pick(), pick(), pick()])].sort())
  const entities = times(600, create)
  for (let frame = 0; frame < 150; frame++) {
    for (let i = 0; i < 40; i++) {
      const at = Math.floor(random() * entities.length)
      if (i % 4 === 0) {
        destroy(entities[at])
        entities[at] = create()
      } else if (i % 4 === 1) remove(entities[at], pick())
      else add(entities[at], pick())
    }
    systems()
  }
  // Waves of one kind, long enough to reach any path that a library keeps for frequent changes.
  for (let wave = 0; wave < 32; wave++) {
    const kind = wave >> 2
    const members = times(300, () => spawn([kind, (kind + 1) % 8].sort()))
    for (const member of members) add(member, (kind + 2) % 8)
    for (const member of members) remove(member, (kind + 2) % 8)
    for (const member of members) destroy(member)
    systems()
  }
}

/** The array types of the other game's eight components, which each have the fields `a` and `b`. */
export const OTHER_TYPES = ['f32', 'f64', 'i32', 'u8', 'f32', 'u16', 'i32', 'f32']

/** A typed array for each of those names. */
export const ARRAYS = { f32: Float32Array, f64: Float64Array, i32: Int32Array, u8: Uint8Array, u16: Uint16Array }

/** Times `fill` and then `empty`, and tallies what a live query's `size` gains and loses in between. */
export function cyclingAll(size, fill, empty) {
  let tally = 0
  const run = () => {
    fill()
    tally += size()
    empty()
    tally -= size()
  }
  return counting(1000, run, () => tally)
}

/** The same with a call for each of 1,000 entities. A process has one such entry, so V8 inlines the calls. */
export function cycling(size, make, unmake, flush = () => {}) {
  return cyclingAll(
    size,
    () => {
      for (let i = 0; i < 1000; i++) make(i)
      flush()
    },
    () => {
      for (let i = 0; i < 1000; i++) unmake(i)
      flush()
    },
  )
}
