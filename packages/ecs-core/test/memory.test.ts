import {
  component,
  f32,
  mut,
  type NumberColumn,
  type NumberColumnType,
  object,
  system,
  tag,
  World,
} from '@shoaljs/ecs-core'
import { expect, test } from 'vitest'
import { dirtyAllocator } from './dirty-allocator.ts'
import { Enemy, Health, Hit, Neighbors, Position, Team } from './game.ts'

async function collect(): Promise<void> {
  for (let round = 0; round < 2; round++) {
    // Weak references hold on to their targets until the current task ends.
    await new Promise((resolve) => setTimeout(resolve))
    ;(gc as () => void)()
  }
}

async function megabytes(): Promise<number> {
  await collect()
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return (heapUsed + arrayBuffers) / 2 ** 20
}

const heal = system({
  name: 'heal',
  setup: (world) => ({ hurt: world.query(mut(Health)).changed(Health), hits: world.reader(Hit) }),
  update: (_, { hurt }) => hurt.each((health) => health.points++),
})

function playIn(points: number) {
  const world = new World().addSystems(heal)
  const [entity] = world.spawnMany(30, Health({ points }), Neighbors([{}]), Team({ id: 1 }))
  world.query().changed(Health).toArray()
  world.update(0)
  return { world, points: () => world.lookup(Health).points.get(entity) }
}

test('2,000 worlds at once are independent, and all can be collected without being disposed', async () => {
  const references = (() => {
    const games = Array.from({ length: 2000 }, (_, i) => playIn(i))
    expect(games.findIndex(({ points }, i) => points() !== i + 1)).toBe(-1)
    return games.map(({ world }) => new WeakRef(world))
  })()
  await collect()
  // The engine's inline caches may hold on to the last few.
  expect(references.filter((reference) => reference.deref()).length).toBeLessThan(10)
})

test('2,000 worlds in turn leave nothing behind', async () => {
  for (let i = 0; i < 200; i++) playIn(i).world.dispose()
  const before = await megabytes()
  for (let i = 0; i < 2000; i++) playIn(i).world.dispose()
  expect((await megabytes()) - before).toBeLessThan(1.5)
})

test('adding 300 components to one entity, one by one, takes a few megabytes', async () => {
  const types = Array.from({ length: 300 }, (_, i) => component(`C${i}`, { x: f32(i), y: f32 }))
  const before = await megabytes()
  const world = new World()
  const entity = world.spawn()
  for (const type of types) world.add(entity, type)
  expect((await megabytes()) - before).toBeLessThan(9)
  expect(types.map((type) => world.get(entity, type).x)).toEqual(types.map((_, i) => i))
})

test('after 10,000 shapes have come and gone, compact brings memory and queries back to the start', async () => {
  const tags = Array.from({ length: 14 }, (_, i) => tag(`T${i}`))
  const world = new World()
  const all = world.query(Position)
  const before = await megabytes()
  for (let shape = 0; shape < 10_000; shape++) world.spawn(Position, ...tags.filter((_, i) => shape & (1 << i)))
  all.each(() => {})
  const full = (await megabytes()) - before
  all.destroyAll()
  world.compact()
  expect((await megabytes()) - before).toBeLessThan(full / 20)
  // A query's time goes by the tables that there are to visit.
  expect(world.storage.tables.list).toEqual([])
  world.spawn(Position, tags[0])
  expect(all.count).toBe(1)
})

test('the tables of shared values that are no longer in use are reclaimed', () => {
  const world = new World()
  const memory = dirtyAllocator()
  world.setAllocator(memory)
  const entity = world.spawn(Position, Team)
  const columns = memory.live.size
  const seven = world.query().where(Team({ id: 7 }))
  for (let id = 0; id < 200; id++) world.set(entity, Team, { id })
  expect(seven.count).toBe(0)
  world.update(0)
  expect(memory.live.size).toBe(columns)
  world.set(entity, Team, { id: 7 })
  expect(seven.toArray()).toEqual([entity])
})

test('an object is let go of with its component', async () => {
  const Holder = component('Holder', { value: object<object>() })
  const world = new World()
  const references = [0, 1, 2].map(() => new WeakRef({}))
  const entities = references.map((reference) => world.spawn(Holder({ value: reference.deref() })))
  world.add(entities[0], Enemy)
  world.destroy(entities[0])
  world.remove(entities[1], Holder)
  world.query(Holder).destroyAll()
  await collect()
  expect(references.map((reference) => reference.deref())).toEqual([undefined, undefined, undefined])
  expect(world.isAlive(entities[1])).toBe(true)
})

test('an allocator whose memory moves when it grows remaps the columns', () => {
  const world = new World()
  const memory = new WebAssembly.Memory({ initial: 1 })
  const places = new Map<NumberColumn, [NumberColumnType, number, number]>()
  let top = 0
  const view = (...place: [NumberColumnType, number, number]) => {
    const column = new place[0](memory.buffer, place[1], place[2])
    places.set(column, place)
    return column
  }
  const early = world.spawn(Position({ x: 1 }), Neighbors([{ cost: 2 }]))
  world.setAllocator({
    allocate(Type, length) {
      const start = top
      top += length * 8
      if (top > memory.buffer.byteLength) {
        memory.grow(Math.ceil((length * 8) / 65536))
        world.remapColumns((column) => {
          const place = places.get(column)
          return place ? view(...place) : column
        })
      }
      return view(Type, start, length)
    },
    free() {},
  })
  const positions = world.query(Position)
  let sum = 0
  for (let round = 0; round < 5; round++) {
    world.spawnMany(5000, Position({ x: 1 }))
    positions.each((position) => {
      sum += position.x
    })
  }
  positions.eachChunk((position) => expect(position.x.buffer).toBe(memory.buffer))
  expect(sum).toBe(75_005)
  expect(world.buffer(early, Neighbors).get(0).cost).toBe(2)
})
