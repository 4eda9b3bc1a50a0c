// koota, with cached queries, and with `useStores`, which its docs give for speed. `moveEach` is its
// counterpart of `each`, with change detection off.
import { createQuery, createWorld, trait } from 'koota'
import {
  churned,
  counting,
  cycling,
  DT,
  moving,
  playOtherGame,
  SWAP_KINDS,
  shuffled,
  sum,
  swapping,
  swapStart,
  times,
} from '../workloads.mjs'

const Position = trait({ x: 0, y: 0 })
const Velocity = trait({ x: 0, y: 0 })
const [A, B, C, D, E] = times(5, () => trait({ value: 0 }))
const movers = createQuery(Position, Velocity)

export function playOther() {
  const world = createWorld()
  const types = times(8, () => trait({ a: 0, b: 0 }))
  playOtherGame({
    spawn: (indexes) => world.spawn(...indexes.map((i) => (i % 2 ? types[i] : types[i]({ a: 1, b: 2 })))),
    destroy: (entity) => entity.destroy(),
    add: (entity, i) => entity.add(types[i]),
    remove: (entity, i) => entity.remove(types[i]),
    systems() {
      for (const [i, type] of types.entries()) {
        world.query(type, types[(i + 1) % 8]).updateEach(([mine, other]) => {
          mine.a = other.b
        })
      }
    },
  })
  world.destroy()
}

const addMovers = (world) =>
  churned(
    100_000,
    () => world.spawn(Position, Velocity({ x: 1, y: 2 })),
    (entity) => entity.destroy(),
  )

function moveWith(system) {
  const world = createWorld()
  const all = addMovers(world)
  return moving(
    100_000,
    () => system(world, DT),
    () => sum(all, (entity) => entity.get(Position).x + entity.get(Position).y),
  )
}

export const move = () =>
  moveWith((world, dt) =>
    world.query(movers).useStores(([{ x, y }, { x: vx, y: vy }], entities) => {
      for (let i = 0; i < entities.length; i++) {
        const id = entities[i].id()
        x[id] += vx[id] * dt
        y[id] += vy[id] * dt
      }
    }),
  )

export const moveEach = () =>
  moveWith((world, dt) =>
    world.query(movers).updateEach(
      ([pos, vel]) => {
        pos.x += vel.x * dt
        pos.y += vel.y * dt
      },
      { changeDetection: 'never' },
    ),
  )

const valueIn = (entity, type) => entity.get(type)?.value ?? 0

function step([{ value }], entities) {
  for (let i = 0; i < entities.length; i++) value[entities[i].id()] += 1
}

function exchange([{ value: a }, { value: b }], entities) {
  for (let i = 0; i < entities.length; i++) {
    const id = entities[i].id()
    const kept = a[id]
    a[id] = b[id]
    b[id] = kept
  }
}

const runAll = (world, queries, system) => () => {
  for (const query of queries) world.query(query).useStores(system)
}

export function five() {
  const world = createWorld()
  const types = [A, B, C, D, E]
  const all = times(1000, () => world.spawn(...types))
  const run = runAll(
    world,
    types.map((type) => createQuery(type)),
    step,
  )
  return counting(5000, run, () => sum(all, (entity) => sum(types, (type) => valueIn(entity, type))))
}

export function swap() {
  const world = createWorld()
  const types = { A, B, C, D, E }
  const all = SWAP_KINDS.flatMap((kind) =>
    times(1000, () => world.spawn(...[...kind].map((name) => types[name]({ value: swapStart(name) })))),
  )
  const run = runAll(world, [createQuery(A, B), createQuery(C, D), createQuery(C, E)], exchange)
  return swapping(run, () => sum(all, (entity) => valueIn(entity, A) + valueIn(entity, C)))
}

export function fragments() {
  const world = createWorld()
  const all = times(26, () => trait({ value: 0 })).flatMap((Kind) => times(100, () => world.spawn(A, Kind)))
  return counting(2600, runAll(world, [createQuery(A)], step), () => sum(all, (entity) => valueIn(entity, A)))
}

export function tag() {
  const world = createWorld()
  const Tag = trait()
  const tagged = createQuery(Tag)
  const entities = times(1000, () => world.spawn(A))
  return cycling(
    () => world.query(tagged).length,
    (i) => entities[i].add(Tag),
    (i) => entities[i].remove(Tag),
  )
}

function spawning(spawnOne) {
  const world = createWorld()
  const entities = times(1000, () => 0)
  const make = (i) => {
    entities[i] = spawnOne(world, i)
  }
  return cycling(
    () => world.query(movers).length,
    make,
    (i) => entities[i].destroy(),
  )
}

export const spawn = () => spawning((world) => world.spawn(Position, Velocity))
export const spawnValues = () =>
  spawning((world, i) => world.spawn(Position({ x: i, y: 0.5 }), Velocity({ x: 1.5, y: i })))

export function access() {
  const entities = shuffled(addMovers(createWorld()))
  const run = () => {
    for (let i = 0; i < entities.length; i++) entities[i].set(Position, { x: entities[i].get(Position).x + 1 }, false)
  }
  return counting(100_000, run, () => sum(entities, (entity) => entity.get(Position).x))
}

export function fill(count) {
  const world = createWorld()
  for (let i = 0; i < count; i++) world.spawn(Position({ x: i + 0.5, y: 0.5 }), Velocity({ x: 1.5, y: 2.5 }))
  return () => world.query(movers).length
}
