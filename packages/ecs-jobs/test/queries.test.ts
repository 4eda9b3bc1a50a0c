import {
  bool,
  component,
  entityRef,
  enumOf,
  f32,
  f64,
  i16,
  indexBy,
  mut,
  optional,
  shared,
  string,
  system,
  tag,
  u8,
  World,
} from '@shoaljs/ecs-core'
import { jobs, kernel, list } from '@shoaljs/ecs-jobs'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { PLATFORMS, stopPretending } from './platforms.ts'

const Position = component('Position', { x: f32, y: f32 })
const Velocity = component('Velocity', { x: f32, y: f32 })
const Mixed = component('Mixed', { who: entityRef, small: u8, note: string, medium: i16, mass: f64, x: f32 })
const Team = shared('Team', { id: u8, speed: f32, side: enumOf('red', 'blue'), active: bool, motto: string })
const Frozen = tag('Frozen')

describe.for(PLATFORMS)('$name', ({ mode, pretend }) => {
  let world = new World()
  const xs = (entities) => Array.from(entities, (entity) => world.get(entity, Position).x)
  beforeEach(() => {
    pretend()
    world = new World().use(jobs({ workers: 1 }))
  })
  afterEach(() => {
    world.dispose()
    stopPretending()
  })

  test('a kernel moves every row, whatever their number, and tells its mode', () => {
    const move = kernel(world.query(mut(Position), Velocity), { dt: f32 }, (pos, vel, { dt }) => {
      pos.x += vel.x * dt
    })
    move({ dt: 1 })
    const entities = []
    for (let count = 1; count <= 70; count++) {
      entities.push(world.spawn(Position, Velocity({ x: 4 })))
      move({ dt: 0.25 })
    }
    expect(xs(entities)).toEqual(entities.map((_, i) => 70 - i))
    expect(move.mode).toBe(mode)
    expect(move.explain()).toContain('f32x4.mul')
  })

  test('a kernel made in a system finds the nearest item of a list', () => {
    const entities = [0, 6, 9].map((x) => world.spawn(Position({ x }), Velocity))
    const aiming = system({
      name: 'aiming',
      setup: (world) =>
        kernel(world.query(mut(Position)), { players: list({ x: f32 }) }, (pos, { players }) => {
          const from = pos.x
          let best = Infinity
          for (const player of players) {
            const distance = (player.x - from) ** 2
            if (distance < best) [best, pos.x] = [distance, player.x]
          }
        }),
      update: (_, aim) => aim({ players: [{ x: 2 }, { x: 7 }, { x: 10 }] }),
    })
    world.addSystems(aiming).update(0)
    expect(xs(entities)).toEqual([2, 7, 10])
  })

  test('fields that a kernel cannot use are left as they are', () => {
    const values = { who: world.spawn(), small: 1, note: 'hello', medium: -2, mass: 0.1, x: 1 }
    const entity = world.spawn(Mixed(values))
    kernel(world.query(mut(Mixed)), (mixed) => {
      mixed.small -= 2
    })()
    expect(world.get(entity, Mixed)).toEqual({ ...values, small: 255 })
  })

  test('shared components are read for each chunk, and where() narrows to one value', () => {
    const teams = [Team({ id: 1, speed: 0.5, active: true }), Team({ id: 2, speed: 4, side: 'blue' }), Team({ id: 3 })]
    const entities = teams.map((team) => world.spawn(Position, team))
    const query = world.query(mut(Position), Team)
    kernel(query, (pos, team) => {
      pos.x = team.id * 100 + (team.side === 'blue' ? 10 : 0) + (team.active ? team.speed : 0)
    })()
    kernel(query.where(teams[2]), (pos) => {
      pos.x = -pos.x
    })()
    expect(xs(entities)).toEqual([100.5, 210, -300])
  })

  test('tags filter, an optional tag is a boolean, and what is switched off is passed over', () => {
    const entities = [world.spawn(Position), world.spawn(Position, Frozen), world.spawn(Position, Frozen)]
    world.disable(entities[2])
    kernel(world.query(mut(Position), optional(Frozen)), (pos, frozen) => {
      pos.x = frozen ? 2 : 1
    })()
    kernel(world.query(Frozen, mut(Position)), (pos) => {
      pos.x *= 10
    })()
    expect(xs(entities)).toEqual([1, 20, 0])
  })

  test('with changed(), runs of any length and alignment are done and their neighbours are not', () => {
    const entities = Array.from(world.spawnMany(3000, Mixed, Position))
    const count = kernel(world.query(mut(Mixed)).changed(Position), (mixed) => {
      mixed.small++
      mixed.medium++
      mixed.x++
    })
    count()
    const touched = (i) => (i * i) % 7 < 2 || (i > 1000 && i < 1046)
    for (const [i, entity] of entities.entries()) if (touched(i)) world.set(entity, Position, { x: 1 })
    count()
    count()
    const counts = entities.map((entity) => world.get(entity, Mixed)).map(({ small, medium, x }) => [small, medium, x])
    expect(counts).toEqual(entities.map((_, i) => (touched(i) ? [2, 2, 2] : [1, 1, 1])))
  })

  test('change filters and indexes see what a kernel writes, and nothing of what it reads', () => {
    const entity = world.spawn(Mixed, Position)
    const changed = [Mixed, Position].map((type) => world.query(type).changed(type))
    const index = indexBy(world, Mixed, 'small', { unique: true })
    for (const query of changed) query.toArray()
    kernel(world.query(mut(Mixed), Position), (mixed, pos) => {
      mixed.small = pos.x + 7
    })()
    expect(changed.map((query) => query.count)).toEqual([1, 0])
    expect(index.get(7)).toBe(entity)
  })

  test('a query over thousands of tables is done whole', () => {
    const Cell = shared('Cell', { at: i16 })
    const entities = Array.from({ length: 6000 }, (_, at) => world.spawn(Position, Cell({ at })))
    const mark = kernel(world.query(mut(Position), Cell), (pos, cell) => {
      pos.x += cell.at
      pos.y++
    })
    mark()
    mark()
    expect(xs(entities)).toEqual(entities.map((_, at) => 2 * at))
  })

  test('a kernel stays right after tables grow, move, are compacted and are restored', () => {
    const step = kernel(world.query(mut(Position)), (pos) => {
      pos.x++
    })
    const first = world.spawn(Position)
    step()
    const snapshot = world.snapshot()
    world.spawnMany(200_000, Position, Frozen)
    world.add(first, Velocity)
    step()
    world.query(Frozen).destroyAll()
    world.compact()
    step()
    expect(xs([first])).toEqual([3])
    world.restore(snapshot)
    step()
    expect(xs([first])).toEqual([2])
  })

  test('a kernel with a long list, called while iterating, leaves the columns of the iteration intact', () => {
    const entities = [
      world.spawn(Position, Velocity({ x: 2 }), Team({ id: 3 })),
      world.spawn(Position, Team({ id: 1 })),
    ]
    const query = world.query(mut(Position), optional(Velocity), Team)
    const sum = kernel(query, { items: list({ n: u8 }) }, (pos, vel, team, { items }) => {
      let total = vel?.x ?? 0
      for (const { n } of items) total += n * team.id
      pos.x += total
    })
    const items = Array.from({ length: 300_000 }, () => ({ n: 1 }))
    world.query(mut(Position), Velocity).eachChunk((pos) => {
      sum({ items })
      pos.x[0] += 0.5
    })
    expect(xs(entities)).toEqual([900_002.5, 300_000])
  })

  test('a row in which JavaScript would throw stops there, the others are done, and the call throws', () => {
    const entities = [0, 5, 1, -1, 0.5].map((y) => world.spawn(Position({ y })))
    const look = kernel(world.query(mut(Position)), { table: list({ x: f32 }) }, (pos, { table }) => {
      pos.x = 1
      pos.x = table[pos.y].x
    })
    expect(() => look({ table: [{ x: 10 }, { x: 20 }] })).toThrow(expect.objectContaining({ code: 'KERNEL_FAILED' }))
    expect(xs(entities)).toEqual([10, 1, 20, 1, 1])
  })

  test('the test that ends a loop can fail too', () => {
    const entities = [world.spawn(Position)]
    const walk = kernel(world.query(mut(Position)), { table: list({ n: u8 }) }, (pos, { table }) => {
      for (let i = 0; table[i].n > 0 && i < table.length; i++) pos.x++
      pos.x += 10
    })
    expect(() => walk({ table: [{ n: 1 }, { n: 1 }] })).toThrow(expect.objectContaining({ code: 'KERNEL_FAILED' }))
    expect(xs(entities)).toEqual([2])
  })

  test('a duplicate that a kernel writes under a unique index is named as one', () => {
    for (const x of [1, 2]) world.spawn(Position({ x }))
    const byX = indexBy(world, Position, 'x', { unique: true })
    const gather = kernel(world.query(mut(Position)), (pos) => {
      pos.x = 2
    })
    expect(() => [gather(), byX.get(2)]).toThrow(expect.objectContaining({ code: 'DUPLICATE_KEY' }))
  })

  test('what lies past the last row cannot fail a call', () => {
    const entities = [0, 99].map((y) => world.spawn(Position({ y })))
    world.destroy(entities[1])
    kernel(world.query(mut(Position)), { table: list({ x: f32 }) }, (pos, { table }) => {
      pos.x = table[pos.y].x
    })({ table: [{ x: 3 }] })
    expect(xs([entities[0]])).toEqual([3])
  })

  test('a component that is written cannot be asked for twice', () => {
    expect(() => kernel(world.query(mut(Position), Position), () => {})).toThrow('is given Position twice')
  })
})

test('entities from before jobs() keep their values, and worlds do not share memory', () => {
  const plugin = jobs({ workers: 0 })
  const worlds = [new World(), new World()]
  const entities = worlds.map((world, i) => world.spawn(Position({ x: i + 1 })))
  for (const world of worlds) world.use(plugin)
  kernel(worlds[0].query(mut(Position)), (pos) => {
    pos.x *= 10
  })()
  expect(worlds.map((world, i) => world.get(entities[i], Position).x)).toEqual([10, 2])
})
