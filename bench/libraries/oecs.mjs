// @oasys/oecs, with `f32` columns and `for_each` over archetypes. Its published build has no run-time checks.
import { ECS } from '@oasys/oecs'
import {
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

const TICK = 1

function create(world, entries) {
  const entity = world.create_entity()
  world.add_components(entity, entries)
  return entity
}

export function playOther() {
  const world = new ECS()
  const types = OTHER_TYPES.map((type) => world.register_component({ a: type, b: type }))
  const queries = types.map((type, i) => world.query(type, types[(i + 1) % 8]))
  playOtherGame({
    spawn: (indexes) =>
      create(
        world,
        indexes.map((i) => ({ def: types[i], values: { a: 1, b: 2 } })),
      ),
    destroy: (entity) => world.destroy_entity_deferred(entity),
    add: (entity, i) => world.add_component(entity, types[i], { a: 1, b: 2 }),
    remove: (entity, i) => world.remove_component(entity, types[i]),
    systems() {
      world.flush()
      for (const [i, query] of queries.entries()) {
        query.for_each((table) => {
          const mine = table.get_column_mut(types[i], 'a', TICK)
          const other = table.get_column(types[(i + 1) % 8], 'b')
          for (let row = 0; row < table.entity_count; row++) mine[row] = other[row]
        })
      }
    },
  })
}

function moverWorld() {
  const world = new ECS()
  const [Position, Velocity] = times(2, () => world.register_component({ x: 'f32', y: 'f32' }))
  const spawnOne = (x, y, vx, vy) =>
    create(world, [
      { def: Position, values: { x, y } },
      { def: Velocity, values: { x: vx, y: vy } },
    ])
  const destroy = (entity) => {
    world.destroy_entity_deferred(entity)
    world.flush()
  }
  const addMovers = () => churned(100_000, () => spawnOne(0, 0, 1, 2), destroy)
  return { world, Position, Velocity, movers: world.query(Position, Velocity), spawnOne, addMovers }
}

export function move() {
  const { world, Position, Velocity, movers, addMovers } = moverWorld()
  const all = addMovers()
  const system = (dt) =>
    movers.for_each((table) => {
      const x = table.get_column_mut(Position, 'x', TICK)
      const y = table.get_column_mut(Position, 'y', TICK)
      const vx = table.get_column(Velocity, 'x')
      const vy = table.get_column(Velocity, 'y')
      for (let i = 0, n = table.entity_count; i < n; i++) {
        x[i] += vx[i] * dt
        y[i] += vy[i] * dt
      }
    })
  const total = () =>
    sum(all, (entity) => world.get_field(entity, Position, 'x') + world.get_field(entity, Position, 'y'))
  return moving(100_000, () => system(DT), total)
}

function valueWorld(count) {
  const world = new ECS()
  const types = times(count, () => world.register_component({ value: 'f32' }))
  const total = (all, some) =>
    sum(all, (entity) =>
      sum(some, (type) => (world.has_component(entity, type) ? world.get_field(entity, type, 'value') : 0)),
    )
  const spawnOne = (some, start = () => 0) =>
    create(
      world,
      some.map((def) => ({ def, values: { value: start(def) } })),
    )
  return { world, types, total, spawnOne }
}

function stepper(world, type) {
  const query = world.query(type)
  const step = (table) => {
    const value = table.get_column_mut(type, 'value', TICK)
    for (let i = 0, n = table.entity_count; i < n; i++) value[i] += 1
  }
  return () => query.for_each(step)
}

const runAll = (systems) => () => {
  for (const system of systems) system()
}

export function five() {
  const { world, types, total, spawnOne } = valueWorld(5)
  const all = times(1000, () => spawnOne(types))
  return counting(5000, runAll(types.map((type) => stepper(world, type))), () => total(all, types))
}

export function swap() {
  const { world, types, total, spawnOne } = valueWorld(5)
  const [A, B, C, D, E] = types
  const start = (type) => swapStart('ABCDE'[types.indexOf(type)])
  const all = SWAP_KINDS.flatMap((kind) =>
    times(1000, () =>
      spawnOne(
        [...kind].map((name) => types[swapStart(name) - 1]),
        start,
      ),
    ),
  )
  const exchanger = (first, second) => {
    const query = world.query(first, second)
    const exchange = (table) => {
      const a = table.get_column_mut(first, 'value', TICK)
      const b = table.get_column_mut(second, 'value', TICK)
      for (let i = 0, n = table.entity_count; i < n; i++) {
        const kept = a[i]
        a[i] = b[i]
        b[i] = kept
      }
    }
    return () => query.for_each(exchange)
  }
  return swapping(runAll([exchanger(A, B), exchanger(C, D), exchanger(C, E)]), () => total(all, [A, C]))
}

export function fragments() {
  const { world, types, total, spawnOne } = valueWorld(27)
  const [A, ...kinds] = types
  const all = kinds.flatMap((kind) => times(100, () => spawnOne([A, kind])))
  return counting(2600, stepper(world, A), () => total(all, [A]))
}

export function tag() {
  const { world, types, spawnOne } = valueWorld(1)
  const Tag = world.register_tag()
  const tagged = world.query(Tag)
  const entities = times(1000, () => spawnOne(types))
  return cycling(
    () => tagged.count(),
    (i) => world.add_component(entities[i], Tag),
    (i) => world.remove_component(entities[i], Tag),
  )
}

function spawning({ world, movers }, spawnOne) {
  const entities = new Int32Array(1000)
  const make = (i) => {
    entities[i] = spawnOne(i)
  }
  return cycling(
    () => movers.count(),
    make,
    (i) => world.destroy_entity_deferred(entities[i]),
    () => world.flush(),
  )
}

export function spawn() {
  const game = moverWorld()
  const entries = [{ def: game.Position }, { def: game.Velocity }]
  return spawning(game, () => create(game.world, entries))
}

export function spawnValues() {
  const game = moverWorld()
  return spawning(game, (i) => game.spawnOne(i, 0.5, 1.5, i))
}

export function access() {
  const { world, Position, addMovers } = moverWorld()
  const entities = shuffled(addMovers())
  const run = () => {
    for (let i = 0; i < entities.length; i++)
      world.set_field(entities[i], Position, 'x', world.get_field(entities[i], Position, 'x') + 1)
  }
  return counting(100_000, run, () => sum(entities, (entity) => world.get_field(entity, Position, 'x')))
}

export function fill(count) {
  const { movers, spawnOne, world } = moverWorld()
  for (let i = 0; i < count; i++) spawnOne(i + 0.5, 0.5, 1.5, 2.5)
  return () => Math.min(movers.count(), world.entity_count)
}
