// bitECS, with components as module-level typed arrays and a loop of its own in each system, so that V8 can
// fold the arrays into constants.
import { addComponent, addEntity, createWorld, query, removeComponent, removeEntity } from 'bitecs'
import {
  ARRAYS,
  chaserAt,
  chasing,
  churned,
  counting,
  cycling,
  DT,
  moving,
  OTHER_TYPES,
  PLAYERS,
  playOtherGame,
  SWAP_KINDS,
  shuffled,
  sum,
  swapping,
  swapStart,
  times,
} from '../workloads.mjs'

const floats = (length = 100_001) => new Float32Array(length)
const Position = { x: floats(), y: floats() }
const Velocity = { x: floats(), y: floats() }
const Target = { x: floats(), y: floats() }
const [A, B, C, D, E] = times(5, () => floats(4001))

function create(world, ...components) {
  const entity = addEntity(world)
  for (const component of components) addComponent(world, entity, component)
  return entity
}

export function playOther() {
  const world = createWorld()
  const types = OTHER_TYPES.map((type) => ({ a: new ARRAYS[type](1000), b: new ARRAYS[type](1000) }))
  playOtherGame({
    spawn: (indexes) => create(world, ...indexes.map((i) => types[i])),
    destroy: (entity) => removeEntity(world, entity),
    add: (entity, i) => addComponent(world, entity, types[i]),
    remove: (entity, i) => removeComponent(world, entity, types[i]),
    systems() {
      for (const [i, mine] of types.entries()) {
        const other = types[(i + 1) % 8]
        for (const entity of query(world, [mine, other])) mine.a[entity] = other.b[entity]
      }
    },
  })
}

function addMovers(world) {
  query(world, [Position, Velocity])
  const spawnOne = () => {
    const entity = create(world, Position, Velocity)
    Velocity.x[entity] = 1
    Velocity.y[entity] = 2
    return entity
  }
  return churned(100_000, spawnOne, (entity) => removeEntity(world, entity))
}

export function move() {
  const world = createWorld()
  const all = addMovers(world)
  const system = (dt) => {
    const entities = query(world, [Position, Velocity])
    for (let i = 0; i < entities.length; i++) {
      const e = entities[i]
      Position.x[e] += Velocity.x[e] * dt
      Position.y[e] += Velocity.y[e] * dt
    }
  }
  return moving(
    100_000,
    () => system(DT),
    () => sum(all, (e) => Position.x[e] + Position.y[e]),
  )
}

export function nearest() {
  const world = createWorld()
  const all = times(100_000, (i) => {
    const entity = create(world, Position, Target)
    ;({ x: Position.x[entity], y: Position.y[entity] } = chaserAt(i))
    return entity
  })
  const playerX = Float32Array.from(PLAYERS, (player) => player.x)
  const playerY = Float32Array.from(PLAYERS, (player) => player.y)
  const run = () => {
    const entities = query(world, [Position, Target])
    for (let i = 0; i < entities.length; i++) {
      const e = entities[i]
      const x = Position.x[e]
      const y = Position.y[e]
      let best = Infinity
      let chosen = 0
      for (let p = 0; p < playerX.length; p++) {
        const dx = playerX[p] - x
        const dy = playerY[p] - y
        const distance = dx * dx + dy * dy
        if (distance < best) {
          best = distance
          chosen = p
        }
      }
      Target.x[e] = playerX[chosen]
      Target.y[e] = playerY[chosen]
    }
  }
  return chasing(100_000, run, () => sum(all, (e) => Target.x[e] + Target.y[e]))
}

export function five() {
  const world = createWorld()
  const all = times(1000, () => create(world, A, B, C, D, E))
  const run = () => {
    for (let i = 0, list = query(world, [A]); i < list.length; i++) A[list[i]] += 1
    for (let i = 0, list = query(world, [B]); i < list.length; i++) B[list[i]] += 1
    for (let i = 0, list = query(world, [C]); i < list.length; i++) C[list[i]] += 1
    for (let i = 0, list = query(world, [D]); i < list.length; i++) D[list[i]] += 1
    for (let i = 0, list = query(world, [E]); i < list.length; i++) E[list[i]] += 1
  }
  return counting(5000, run, () => sum(all, (e) => A[e] + B[e] + C[e] + D[e] + E[e]))
}

// Small enough to be inlined at each call, where its arrays are constants.
function exchange(entities, a, b) {
  for (let i = 0; i < entities.length; i++) {
    const e = entities[i]
    const kept = a[e]
    a[e] = b[e]
    b[e] = kept
  }
}

export function swap() {
  const world = createWorld()
  const types = { A, B, C, D, E }
  const all = times(4000, (i) => {
    const kind = [...SWAP_KINDS[Math.floor(i / 1000)]]
    const entity = create(world, ...kind.map((name) => types[name]))
    for (const name of kind) types[name][entity] = swapStart(name)
    return entity
  })
  const run = () => {
    exchange(query(world, [A, B]), A, B)
    exchange(query(world, [C, D]), C, D)
    exchange(query(world, [C, E]), C, E)
  }
  return swapping(run, () => sum(all, (e) => A[e] + C[e]))
}

export function fragments() {
  const world = createWorld()
  const all = times(26, () => floats(2601)).flatMap((Kind) => times(100, () => create(world, A, Kind)))
  const run = () => {
    const entities = query(world, [A])
    for (let i = 0; i < entities.length; i++) A[entities[i]] += 1
  }
  return counting(2600, run, () => sum(all, (e) => A[e]))
}

export function tag() {
  const world = createWorld()
  const Tag = {}
  const entities = times(1000, () => create(world, A))
  return cycling(
    () => query(world, [Tag]).length,
    (i) => addComponent(world, entities[i], Tag),
    (i) => removeComponent(world, entities[i], Tag),
  )
}

function spawning(write) {
  const world = createWorld()
  const entities = new Int32Array(1000)
  return cycling(
    () => query(world, [Position, Velocity]).length,
    (i) => {
      const entity = addEntity(world)
      addComponent(world, entity, Position)
      addComponent(world, entity, Velocity)
      write(entity, i)
      entities[i] = entity
    },
    (i) => removeEntity(world, entities[i]),
  )
}

export const spawn = () => spawning(() => {})

export const spawnValues = () =>
  spawning((e, i) => {
    Position.x[e] = i
    Position.y[e] = 0.5
    Velocity.x[e] = 1.5
    Velocity.y[e] = i
  })

/** A bare index: nothing checks that the entity is alive or has the component. */
export function access() {
  const entities = shuffled(addMovers(createWorld()))
  const run = () => {
    for (let i = 0; i < entities.length; i++) Position.x[entities[i]] += 1
  }
  return counting(100_000, run, () => sum(entities, (e) => Position.x[e]))
}

export function fill(count) {
  const world = createWorld()
  const types = times(2, () => ({ x: floats(count + 1), y: floats(count + 1) }))
  for (let i = 0; i < count; i++) create(world, ...types)
  return () => query(world, types).length
}
