// The definitions and worlds that Shoal's entries share.
import { component, f32, f64, i32, mut, shared, tag, u8, u16, World } from '@shoaljs/ecs-core'
import { churned, OTHER_TYPES, playOtherGame, SWAP_KINDS, swapStart, times } from '../workloads.mjs'

const FIELDS = { f32, f64, i32, u8, u16 }

export const Position = component('Position', { x: f32, y: f32 })
export const Velocity = component('Velocity', { x: f32, y: f32 })
export const [A, B, C, D, E] = [...'ABCDE'].map((name) => component(name, { value: f32 }))

/** Uses every path that the entries time, with other components. */
export function playOther() {
  const world = new World()
  const types = OTHER_TYPES.map((type, i) => component(`Other${i}`, { a: FIELDS[type], b: FIELDS[type] }))
  const Marked = tag('Marked')
  const queries = types.map((type, i) => world.query(mut(type), types[(i + 1) % 8]))
  const lookups = types.map((type) => world.lookup(type))
  const commands = world.createCommands()
  playOtherGame({
    spawn: (indexes) => world.spawn(...indexes.map((i) => (i % 2 ? types[i] : types[i]({ a: 1, b: 2 })))),
    destroy: (entity) => world.destroy(entity),
    add(entity, i) {
      world.add(entity, types[i])
      world.set(entity, types[i], { b: world.get(entity, types[i]).a % 100 })
      lookups[i].a.set(entity, lookups[i].b.get(entity))
      commands.add(entity, Marked)
    },
    remove(entity, i) {
      world.remove(entity, types[i])
      commands.remove(entity, Marked)
      commands.destroy(commands.spawn(types[i]({ a: 1 })))
    },
    systems() {
      for (const query of queries) {
        query.each((mine, other) => {
          mine.a = other.b
        })
        query.eachChunk((mine, other, { count }) => {
          for (let i = 0; i < count; i++) mine.b[i] = other.a[i]
        })
      }
      commands.playback()
    },
  })
}

/** Sums some fields of a component over a world. */
export function totalOf(world, type, ...fields) {
  let total = 0
  world.query(type).eachChunk((columns, { count }) => {
    for (const field of fields) for (let i = 0; i < count; i++) total += columns[field][i]
  })
  return total
}

/** Fills a world with movers, and gives their handles. */
export function addMovers(world, count, tables = 1) {
  const Patch = shared('Patch', { id: u16 })
  const spawn = (i) =>
    world.spawn(Position, Velocity({ x: 1, y: 2 }), ...(tables > 1 ? [Patch({ id: i % tables })] : []))
  return churned(count, spawn, (entity) => world.destroy(entity))
}

/** Fills a world for the swapping case. */
export function addSwappers(world) {
  const types = { A, B, C, D, E }
  for (const kind of SWAP_KINDS)
    world.spawnMany(1000, ...[...kind].map((name) => types[name]({ value: swapStart(name) })))
}

/** Fills a world with 26 tables that all have `A`. */
export function addFragments(world) {
  for (const Kind of times(26, (i) => component(`Kind${i}`, { value: f32 }))) world.spawnMany(100, A, Kind)
}
