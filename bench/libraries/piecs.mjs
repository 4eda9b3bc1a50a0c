// piecs, with prefabricated archetypes, entity systems, and module-level typed arrays for its components.
import { buildQuery, createArchetypeSystem, createEntitySystem, World } from 'piecs'
import {
  ARRAYS,
  churned,
  counting,
  cycling,
  DT,
  moving,
  OTHER_TYPES,
  playOtherGame,
  SWAP_KINDS,
  shuffled,
  sum,
  swapping,
  swapStart,
  times,
} from '../workloads.mjs'

const floats = (length = 100_000) => new Float32Array(length)
const [x, y, vx, vy] = times(4, () => floats())
const [a, b, c, d, e] = times(5, () => floats(4000))

/** A world, and `count` component ids in it. */
function createWorld(count) {
  const world = new World()
  return [world, ...times(count, () => world.createComponentId())]
}

const addSystem = (world, ids, run) => world.registerSystem(createEntitySystem(run, (q) => q.every(...ids)))

/** Starts a world, and gives a function that counts the entities with these components. */
function startCounting(world, ...ids) {
  const query = buildQuery((q) => q.every(...ids))
  world.registerSystem(createArchetypeSystem(() => {}, query)).initialize()
  return () => sum(query.archetypes, (archetype) => archetype.entities.length)
}

export function playOther() {
  const [world, ...ids] = createWorld(8)
  const types = OTHER_TYPES.map((type) => ({ a: new ARRAYS[type](1000), b: new ARRAYS[type](1000) }))
  for (const [i, mine] of types.entries()) {
    addSystem(world, [ids[i], ids[(i + 1) % 8]], (entities) => {
      for (let k = 0; k < entities.length; k++) mine.a[entities[k]] = types[(i + 1) % 8].b[entities[k]]
    })
  }
  world.initialize()
  playOtherGame({
    spawn(indexes) {
      const entity = world.createEntity()
      for (const i of indexes) world.addComponent(entity, ids[i])
      return entity
    },
    destroy: (entity) => world.deleteEntity(entity),
    add: (entity, i) => world.addComponent(entity, ids[i]),
    remove: (entity, i) => world.removeComponent(entity, ids[i]),
    systems: () => world.update(),
  })
}

function addMovers(world, ids) {
  const mover = world.prefabricate(ids)
  world.initialize()
  vx.fill(1)
  vy.fill(2)
  return churned(
    100_000,
    () => world.createEntity(mover),
    (entity) => world.deleteEntity(entity),
  )
}

export function move() {
  const [world, ...ids] = createWorld(2)
  const time = { dt: DT }
  addSystem(world, ids, (entities) => {
    const { dt } = time
    for (let i = 0, n = entities.length; i < n; i++) {
      const entity = entities[i]
      x[entity] += vx[entity] * dt
      y[entity] += vy[entity] * dt
    }
  })
  const all = addMovers(world, ids)
  return moving(
    100_000,
    () => world.update(),
    () => sum(all, (entity) => x[entity] + y[entity]),
  )
}

// These two are small enough to be inlined in each system, where their arrays are constants.
function step(entities, values) {
  for (let i = 0, n = entities.length; i < n; i++) values[entities[i]] += 1
}

function exchange(entities, first, second) {
  for (let i = 0, n = entities.length; i < n; i++) {
    const entity = entities[i]
    const kept = first[entity]
    first[entity] = second[entity]
    second[entity] = kept
  }
}

export function five() {
  const [world, ...ids] = createWorld(5)
  addSystem(world, [ids[0]], (entities) => step(entities, a))
  addSystem(world, [ids[1]], (entities) => step(entities, b))
  addSystem(world, [ids[2]], (entities) => step(entities, c))
  addSystem(world, [ids[3]], (entities) => step(entities, d))
  addSystem(world, [ids[4]], (entities) => step(entities, e))
  const kind = world.prefabricate(ids)
  world.initialize()
  const all = times(1000, () => world.createEntity(kind))
  return counting(
    5000,
    () => world.update(),
    () => sum(all, (i) => a[i] + b[i] + c[i] + d[i] + e[i]),
  )
}

export function swap() {
  const [world, A, B, C, D, E] = createWorld(5)
  const types = { A: [A, a], B: [B, b], C: [C, c], D: [D, d], E: [E, e] }
  addSystem(world, [A, B], (entities) => exchange(entities, a, b))
  addSystem(world, [C, D], (entities) => exchange(entities, c, d))
  addSystem(world, [C, E], (entities) => exchange(entities, c, e))
  const kinds = SWAP_KINDS.map((kind) => world.prefabricate([...kind].map((name) => types[name][0])))
  world.initialize()
  const all = times(4000, (i) => {
    const entity = world.createEntity(kinds[Math.floor(i / 1000)])
    for (const name of SWAP_KINDS[Math.floor(i / 1000)]) types[name][1][entity] = swapStart(name)
    return entity
  })
  return swapping(
    () => world.update(),
    () => sum(all, (i) => a[i] + c[i]),
  )
}

export function fragments() {
  const [world, A, ...ids] = createWorld(27)
  addSystem(world, [A], (entities) => step(entities, a))
  const kinds = ids.map((id) => world.prefabricate([A, id]))
  world.initialize()
  const all = kinds.flatMap((kind) => times(100, () => world.createEntity(kind)))
  return counting(
    2600,
    () => world.update(),
    () => sum(all, (i) => a[i]),
  )
}

export function tag() {
  const [world, A, Tag] = createWorld(2)
  const plain = world.prefabricate([A])
  const size = startCounting(world, Tag)
  const entities = times(1000, () => world.createEntity(plain))
  return cycling(
    size,
    (i) => world.addComponent(entities[i], Tag),
    (i) => world.removeComponent(entities[i], Tag),
  )
}

function spawning(write) {
  const [world, ...ids] = createWorld(2)
  const mover = world.prefabricate(ids)
  const entities = new Int32Array(1000)
  const make = (i) => {
    const entity = world.createEntity(mover)
    write(entity, i)
    entities[i] = entity
  }
  return cycling(startCounting(world, ...ids), make, (i) => world.deleteEntity(entities[i]))
}

export const spawn = () => spawning(() => {})

export const spawnValues = () =>
  spawning((entity, i) => {
    x[entity] = i
    y[entity] = 0.5
    vx[entity] = 1.5
    vy[entity] = i
  })

/** A bare index: nothing checks that the entity is alive or has the component. */
export function access() {
  const [world, ...ids] = createWorld(2)
  const entities = shuffled(addMovers(world, ids))
  const run = () => {
    for (let i = 0; i < entities.length; i++) x[entities[i]] += 1
  }
  return counting(100_000, run, () => sum(entities, (entity) => x[entity]))
}

export function fill(count) {
  const [world, ...ids] = createWorld(2)
  const columns = times(4, () => floats(count))
  const mover = world.prefabricate(ids)
  const size = startCounting(world, ...ids)
  for (let i = 0; i < count; i++) world.createEntity(mover)
  return () => Math.min(size(), columns[0].length)
}
