// Shoal without kernels, as its built package.
import { tag as defineTag, mut, shared, u8, World } from '@shoaljs/ecs-core'
import { counting, cycling, cyclingAll, DT, moving, shuffled, sum, swapping, times } from '../workloads.mjs'
import { A, addFragments, addMovers, addSwappers, B, C, D, E, Position, totalOf, Velocity } from './shoal-worlds.mjs'

export { playOther } from './shoal-worlds.mjs'

function move({ count = 100_000, tables }, system) {
  const world = new World()
  addMovers(world, count, tables)
  const movers = world.query(mut(Position), Velocity)
  return moving(
    count,
    () => system(movers, DT),
    () => totalOf(world, Position, 'x', 'y'),
  )
}

export const moveEach = (options) =>
  move(options, (movers, dt) =>
    movers.each((pos, vel) => {
      pos.x += vel.x * dt
      pos.y += vel.y * dt
    }),
  )

export const moveChunks = (options) =>
  move(options, (movers, dt) =>
    movers.eachChunk(({ x, y }, { x: vx, y: vy }, { count }) => {
      for (let i = 0; i < count; i++) {
        x[i] += vx[i] * dt
        y[i] += vy[i] * dt
      }
    }),
  )

function step({ value }, { count }) {
  for (let i = 0; i < count; i++) value[i] += 1
}

export function five() {
  const world = new World()
  world.spawnMany(1000, A, B, C, D, E)
  const queries = [A, B, C, D, E].map((type) => world.query(mut(type)))
  const run = () => {
    for (const query of queries) query.eachChunk(step)
  }
  return counting(5000, run, () => sum([A, B, C, D, E], (type) => totalOf(world, type, 'value')))
}

function exchange({ value: a }, { value: b }, { count }) {
  for (let i = 0; i < count; i++) {
    const kept = a[i]
    a[i] = b[i]
    b[i] = kept
  }
}

export function swap() {
  const world = new World()
  addSwappers(world)
  const queries = [world.query(mut(A), mut(B)), world.query(mut(C), mut(D)), world.query(mut(C), mut(E))]
  const run = () => {
    for (const query of queries) query.eachChunk(exchange)
  }
  return swapping(run, () => totalOf(world, A, 'value') + totalOf(world, C, 'value'))
}

export function fragments() {
  const world = new World()
  addFragments(world)
  const query = world.query(mut(A))
  return counting(
    2600,
    () => query.eachChunk(step),
    () => totalOf(world, A, 'value'),
  )
}

const Tag = defineTag('Tag')
const sizeOf = (query) => () => query.count

export function tag() {
  const world = new World()
  const entities = world.spawnMany(1000, A)
  return cycling(
    sizeOf(world.query(Tag)),
    (i) => world.add(entities[i], Tag),
    (i) => world.remove(entities[i], Tag),
  )
}

export function tagAll() {
  const world = new World()
  world.spawnMany(1000, A)
  const all = world.query(A)
  return cyclingAll(
    sizeOf(world.query(Tag)),
    () => all.addAll(Tag),
    () => all.removeAll(Tag),
  )
}

/** `maker` is the world or a command buffer. */
function spawning(world, maker, spawnOne, flush) {
  const entities = new Float64Array(1000)
  const make = (i) => {
    entities[i] = spawnOne(i)
  }
  return cycling(sizeOf(world.query(Position, Velocity)), make, (i) => maker.destroy(entities[i]), flush)
}

export function spawn() {
  const world = new World()
  return spawning(world, world, () => world.spawn(Position, Velocity))
}

export function spawnInTurns() {
  const world = new World()
  return spawning(world, world, (i) => (i % 2 ? world.spawn(Position, Velocity) : world.spawn(Position, Velocity, Tag)))
}

export function spawnTracked() {
  const world = new World()
  const changed = world.query(Position).changed(Position)
  const work = spawning(world, world, () => world.spawn(Position, Velocity))
  const run = () => {
    changed.toArray()
    work.run()
  }
  return { ...work, run }
}

export function spawnObserved() {
  const world = new World()
  world.onAdd(Position, () => {})
  return spawning(world, world, () => world.spawn(Position, Velocity))
}

export function spawnShared() {
  const world = new World()
  const Team = shared('Team', { id: u8 })
  return spawning(world, world, () => world.spawn(Position, Velocity, Team({ id: 1 })))
}

export function spawnValues() {
  const world = new World()
  return spawning(world, world, (i) => world.spawn(Position({ x: i, y: 0.5 }), Velocity({ x: 1.5, y: i })))
}

export function spawnCommands() {
  const world = new World()
  const commands = world.createCommands()
  const spawnOne = (i) => commands.spawn(Position({ x: i, y: 0.5 }), Velocity({ x: 1.5, y: i }))
  return spawning(world, commands, spawnOne, () => commands.playback())
}

export function spawnBulk() {
  const world = new World()
  const movers = world.query(mut(Position), mut(Velocity))
  const fillColumns = ({ x }, { y }, { count }) => {
    for (let i = 0; i < count; i++) {
      x[i] = i
      y[i] = i
    }
  }
  const spawnAll = () => {
    world.spawnMany(1000, Position({ y: 0.5 }), Velocity({ x: 1.5 }))
    movers.eachChunk(fillColumns)
  }
  return cyclingAll(sizeOf(movers), spawnAll, () => movers.destroyAll())
}

function accessing(world, touch) {
  const entities = shuffled(addMovers(world, 100_000))
  const run = () => {
    for (let i = 0; i < entities.length; i++) touch(entities[i])
  }
  return counting(100_000, run, () => totalOf(world, Position, 'x'))
}

export function access() {
  const world = new World()
  const { x } = world.lookup(Position)
  return accessing(world, (entity) => x.set(entity, x.get(entity) + 1))
}

export function accessCopies() {
  const world = new World()
  return accessing(world, (entity) => world.set(entity, Position, { x: world.get(entity, Position).x + 1 }))
}

export function fill(count) {
  const world = new World()
  for (let i = 0; i < count; i++) world.spawn(Position({ x: i + 0.5, y: 0.5 }), Velocity({ x: 1.5, y: 2.5 }))
  return () => world.query(Position, Velocity).count
}

/** Before each run, 100 of a million entities get a 1; the run sums and so finds them. */
function finding(filter) {
  const world = new World()
  const entities = shuffled(world.spawnMany(1_000_000, Position, Velocity))
  const query = filter(world.query(Position))
  const tally = new Float64Array(1)
  const run = () =>
    query.each((pos) => {
      tally[0] += pos.x
    })
  run()
  let marked = []
  let next = 0
  const prepare = () => {
    for (const entity of marked) world.set(entity, Position, { x: 0 })
    // Clearing is a change too, and must be out of the way.
    if (query.count < 1_000_000) query.toArray()
    marked = times(100, () => entities[next++ % entities.length])
    for (const entity of marked) world.set(entity, Position, { x: 1 })
  }
  return { ops: 1, prepare, run, warmUpMs: 100, total: () => tally[0], expected: (runs) => runs * 100 }
}

export const changed = () => finding((query) => query.changed(Position))
export const fullPass = () => finding((query) => query)
