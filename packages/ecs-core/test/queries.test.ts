import { component, type Entity, f32, mut, Name, optional, World, worldOf } from '@shoaljs/ecs-core'
import { describe, expect, test } from 'vitest'
import { Enemy, Frozen, Health, Neighbors, Position, Team, Velocity } from './game.ts'
import { codeOf } from './refusal.ts'

test('filters narrow a query and leave the original as it is', () => {
  const world = new World()
  const all = world.query(Position)
  const plain = world.spawn(Position)
  const enemy = world.spawn(Position, Enemy)
  const frozen = world.spawn(Position, Enemy, Frozen)
  const healthy = world.spawn(Position, Health)
  world.spawn(Enemy)
  expect(all.with(Enemy).without(Frozen).single()).toBe(enemy)
  expect(new Set(all.any(Frozen, Health).toArray())).toEqual(new Set([frozen, healthy]))
  expect(all.any(Frozen, Health).any(Enemy, Velocity).single()).toBe(frozen)
  expect(all.without(Enemy, Health).single()).toBe(plain)
  expect([all.count, all.isEmpty, all.with(Velocity).isEmpty, worldOf(all) === world]).toEqual([4, false, true, true])
})

test('a tag takes no argument, and an optional term is undefined or false where it is absent', () => {
  const world = new World()
  const a = world.spawn(Enemy, Frozen, Health)
  const b = world.spawn(Enemy)
  const query = world.query(Enemy, optional(mut(Health)), optional(Frozen))
  const rows: unknown[] = []
  query.each((health, frozen, entity) => rows.push([health && ++health.points, frozen, entity]))
  query.eachChunk((health, frozen, { entities }) => rows.push([health?.points[0], frozen, entities[0]]))
  const expected = [
    [undefined, false, b],
    [11, true, a],
  ]
  expect(rows).toEqual([...expected, ...expected])
})

test('equal shared values share a chunk, which shows the value', () => {
  const world = new World()
  for (const id of [1, 2, 1, 1]) world.spawn(Position, Team({ id }))
  const chunks: unknown[] = []
  world.query(Team).eachChunk((team, { count }) => chunks.push([team.id, count]))
  expect(chunks).toEqual([
    [1, 3],
    [2, 1],
  ])
  expect([0, 1, 2].map((id) => world.query(Position).where(Team({ id })).count)).toEqual([0, 3, 1])
})

test("a chunk's buffers are reached by row", () => {
  const world = new World()
  const entities = world.spawnMany(2, Neighbors)
  world.query(mut(Neighbors)).eachChunk((lists, { count, entities }) => {
    for (let i = 0; i < count; i++) lists.at(i).push({ cell: entities[i] })
  })
  expect(entities.map((entity) => world.buffer(entity, Neighbors).get(0).cell)).toEqual(entities)
})

test('the order of iteration does not depend on the order in which tables were made', () => {
  const shapes = [[Position], [Position, Enemy], [Health, Position], [Position, Team({ id: 1 })], [Position, Team]]
  const [forwards, backwards] = [shapes, shapes.toReversed()].map((list) => {
    const world = new World()
    for (const parts of list) world.spawn(...parts, Position({ x: shapes.indexOf(parts) }))
    return world
      .query(Position)
      .toArray()
      .map((entity) => world.get(entity, Position).x)
  })
  expect(backwards).toEqual(forwards)
})

describe.each([2, 60])('each over %i rows', (count) => {
  const setUp = () => {
    const world = new World()
    const entities = Array.from({ length: count }, (_, x) => world.spawn(Position({ x }), Velocity({ x: 1 })))
    return { world, entities, movers: world.query(mut(Position), Velocity) }
  }

  test('shows a world.set at once, and neither write is lost', () => {
    const { world, entities, movers } = setUp()
    movers.each((position, _, entity) => {
      world.set(entity, Position, { y: 7 })
      position.x = position.y + 1
      expect(world.get(entity, Position).x).toBe(8)
    })
    expect(entities.map((entity) => world.get(entity, Position))).toEqual(entities.map(() => ({ x: 8, y: 7 })))
  })

  test('nests within itself, with each level on its own row', () => {
    const { movers } = setUp()
    const pairs = new Set<string>()
    movers.each((outer) => movers.each((inner) => pairs.add(`${outer.x} ${inner.x}`)))
    expect(pairs.size).toBe(count * count)
  })

  test('leaves the world usable when the callback throws', () => {
    const { world, movers } = setUp()
    const fail = () => {
      throw new Error('boom')
    }
    expect(() => movers.each(() => movers.eachChunk(fail))).toThrow('boom')
    world.spawn(Position, Velocity)
    let rows = 0
    movers.each(() => rows++)
    expect(rows).toBe(count + 1)
  })

  test('refuses a write to a read-only term, a misspelt field and a kept accessor', () => {
    const { movers } = setUp()
    let kept = { x: 0 }
    expect(codeOf(() => movers.each((_, velocity) => Object.assign(velocity, { x: 2 })))).toBe('READ_ONLY')
    expect(codeOf(() => movers.each((position) => Object.assign(position, { z: 2 })))).toBe('UNKNOWN_FIELD')
    movers.each((position) => {
      kept = position
    })
    expect([codeOf(() => kept.x), codeOf(() => Object.assign(kept, { x: 1 }))]).toEqual([
      'STALE_ACCESS',
      'STALE_ACCESS',
    ])
  })

  test('hands out accessors that can be copied, also into a component with more fields', () => {
    const Pose = component('Pose', { x: f32, y: f32, angle: f32(3) })
    const { world, movers } = setUp()
    const commands = world.createCommands()
    let copy: unknown
    let made = 0 as Entity
    movers.each((position) => {
      copy = [{ ...position }, JSON.parse(JSON.stringify(position))]
      made = commands.spawn(Position(position), Pose(position))
    })
    commands.playback()
    const last = { x: count - 1, y: 0 }
    expect([copy, world.get(made, Position), world.get(made, Pose)]).toEqual([
      [last, last],
      last,
      { ...last, angle: 3 },
    ])
  })
})

test('a chunk of changed rows writes through to the table, strings included', () => {
  const world = new World()
  const entities = world.spawnMany(5, Name, Position)
  const moved = world.query(mut(Name), mut(Position)).changed(Position)
  moved.toArray()
  for (const i of [1, 2, 4]) world.set(entities[i], Position, { x: i })
  moved.eachChunk((name, position, { count }) => {
    for (let i = 0; i < count; i++) name.value[i] = `${position.x[i]++} of ${count}`
  })
  expect(entities.map((entity) => world.get(entity, Name).value)).toEqual(['', '1 of 2', '2 of 2', '', '4 of 1'])
  expect(entities.map((entity) => world.get(entity, Position).x)).toEqual([0, 2, 3, 0, 5])
})
