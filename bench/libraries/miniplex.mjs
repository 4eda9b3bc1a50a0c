// miniplex, with queries made once and iterated by `for...of`, as its docs recommend.
import { World } from 'miniplex'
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

export function playOther() {
  const world = new World()
  const names = times(8, (i) => `other${i}`)
  const queries = names.map((name, i) => world.with(name, names[(i + 1) % 8]))
  playOtherGame({
    spawn: (indexes) => world.add(Object.fromEntries(indexes.map((i) => [names[i], { a: 1, b: 2 }]))),
    destroy: (entity) => world.remove(entity),
    add: (entity, i) => world.addComponent(entity, names[i], { a: 1, b: 2 }),
    remove: (entity, i) => world.removeComponent(entity, names[i]),
    systems() {
      for (const [i, query] of queries.entries())
        for (const entity of query) entity[names[i]].a = entity[names[(i + 1) % 8]].b
    },
  })
}

const addMovers = (world) =>
  churned(
    100_000,
    () => world.add({ position: { x: 0, y: 0 }, velocity: { x: 1, y: 2 } }),
    (entity) => world.remove(entity),
  )

export function move() {
  const world = new World()
  const movers = world.with('position', 'velocity').connect()
  const all = addMovers(world)
  const system = (dt) => {
    for (const { position, velocity } of movers) {
      position.x += velocity.x * dt
      position.y += velocity.y * dt
    }
  }
  return moving(
    100_000,
    () => system(DT),
    () => sum(all, ({ position }) => position.x + position.y),
  )
}

export function five() {
  const world = new World()
  const all = times(1000, () => world.add({ A: 0, B: 0, C: 0, D: 0, E: 0 }))
  const [a, b, c, d, e] = [...'ABCDE'].map((name) => world.with(name))
  const run = () => {
    for (const entity of a) entity.A += 1
    for (const entity of b) entity.B += 1
    for (const entity of c) entity.C += 1
    for (const entity of d) entity.D += 1
    for (const entity of e) entity.E += 1
  }
  return counting(5000, run, () => sum(all, ({ A, B, C, D, E }) => A + B + C + D + E))
}

export function swap() {
  const world = new World()
  const create = (kind) => world.add(Object.fromEntries([...kind].map((name) => [name, swapStart(name)])))
  const all = SWAP_KINDS.flatMap((kind) => times(1000, () => create(kind)))
  const [ab, cd, ce] = [world.with('A', 'B'), world.with('C', 'D'), world.with('C', 'E')]
  const run = () => {
    for (const entity of ab) {
      const kept = entity.A
      entity.A = entity.B
      entity.B = kept
    }
    for (const entity of cd) {
      const kept = entity.C
      entity.C = entity.D
      entity.D = kept
    }
    for (const entity of ce) {
      const kept = entity.C
      entity.C = entity.E
      entity.E = kept
    }
  }
  return swapping(run, () => sum(all, ({ A, C = 0 }) => A + C))
}

export function fragments() {
  const world = new World()
  const all = times(2600, (i) => world.add({ A: 0, [`kind${Math.floor(i / 100)}`]: 0 }))
  const query = world.with('A')
  const run = () => {
    for (const entity of query) entity.A += 1
  }
  return counting(2600, run, () => sum(all, ({ A }) => A))
}

export function tag() {
  const world = new World()
  const tagged = world.with('tag').connect()
  const entities = times(1000, () => world.add({ A: 0 }))
  return cycling(
    () => tagged.size,
    (i) => world.addComponent(entities[i], 'tag', true),
    (i) => world.removeComponent(entities[i], 'tag'),
  )
}

function spawning(create) {
  const world = new World()
  const movers = world.with('position', 'velocity').connect()
  const entities = times(1000, () => ({}))
  const make = (i) => {
    entities[i] = world.add(create(i))
  }
  return cycling(
    () => movers.size,
    make,
    (i) => world.remove(entities[i]),
  )
}

export const spawn = () => spawning(() => ({ position: { x: 0, y: 0 }, velocity: { x: 0, y: 0 } }))
export const spawnValues = () => spawning((i) => ({ position: { x: i, y: 0.5 }, velocity: { x: 1.5, y: i } }))

/** The handle is the object itself: nothing checks that it is still in the world. */
export function access() {
  const entities = shuffled(addMovers(new World()))
  const run = () => {
    for (let i = 0; i < entities.length; i++) entities[i].position.x += 1
  }
  return counting(100_000, run, () => sum(entities, ({ position }) => position.x))
}

export function fill(count) {
  const world = new World()
  for (let i = 0; i < count; i++) world.add({ position: { x: i + 0.5, y: 0.5 }, velocity: { x: 1.5, y: 2.5 } })
  return () => world.with('position', 'velocity').connect().size
}
