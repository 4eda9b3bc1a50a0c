import {
  bool,
  Children,
  children,
  component,
  disabled,
  type Entity,
  entityRef,
  enumOf,
  f32,
  f64,
  i8,
  i16,
  i32,
  Name,
  NO_ENTITY,
  object,
  Parent,
  prefab,
  string,
  u8,
  u16,
  u32,
  World,
} from '@shoaljs/ecs-core'
import { describe, expect, test } from 'vitest'
import { WARM_UP } from '../src/schema/codegen.ts'
import { Enemy, Frozen, Health, Neighbors, Position, Score, Team } from './game.ts'
import { codeOf, refusalOf } from './refusal.ts'

describe('values', () => {
  test('every field type has a default and its own kind of column', () => {
    const fields = { f32, f64, i8, i16, i32, u8, u16, u32, bool, entityRef, string }
    const All = component('All', { ...fields, mood: enumOf('calm', 'cross'), thing: object<Date>() })
    const world = new World()
    const entity = world.spawn(All)
    expect(Object.values(world.get(entity, All))).toEqual([0, 0, 0, 0, 0, 0, 0, 0, false, NO_ENTITY, '', 'calm', null])
    const kinds: string[] = []
    world.query(All).eachChunk((all) => kinds.push(...Object.values(all).map((column) => column.constructor.name)))
    expect(kinds.join(' ').replaceAll('Array', '[]')).toBe(
      'Float32[] Float64[] Int8[] Int16[] Int32[] Uint8[] Uint16[] Uint32[] Uint8[] Float64[] [] Uint8[] []',
    )
    const thing = new Date(0)
    world.set(entity, All, { thing })
    expect(world.get(entity, All).thing).toBe(thing)
  })

  test('get gives a frozen copy, so two entities can be held at once', () => {
    const world = new World()
    const [a, b] = [world.spawn(Position({ x: 1 })), world.spawn(Position({ x: 2 }))]
    const held = [world.get(a, Position), world.get(b, Position)]
    world.set(a, Position, { y: 5 })
    expect(held).toEqual([
      { x: 1, y: 0 },
      { x: 2, y: 0 },
    ])
    expect(Object.isFrozen(held[0])).toBe(true)
    expect(world.get(a, Position)).toEqual({ x: 1, y: 5 })
  })

  test('adding what is present sets the given fields, and removing what is absent does nothing', () => {
    const world = new World()
    const entity = world.spawn(Position({ x: 1, y: 2 }))
    world.add(entity, Position)
    world.add(entity, Position({ y: 3, x: undefined }))
    world.remove(entity, Health)
    expect(world.get(entity, Position)).toEqual({ x: 1, y: 3 })
    expect([world.tryGet(entity, Health), world.componentsOf(entity)]).toEqual([undefined, [Position]])
  })

  test('a singleton is set field by field, and starts from its defaults after it was removed', () => {
    const world = new World()
    expect(world.hasSingleton(Score)).toBe(false)
    world.setSingleton(Score, { best: 7 })
    world.setSingleton(Score, { points: 1 })
    expect(world.getSingleton(Score)).toEqual({ points: 1, best: 7 })
    world.removeSingleton(Score)
    world.setSingleton(Score)
    expect(world.getSingleton(Score)).toEqual({ points: 0, best: 100 })
  })

  test('a buffer stays valid across structural changes, compaction and a restore', () => {
    const world = new World()
    const entity = world.spawn(Neighbors([{ cost: 2 }]))
    const list = world.buffer(entity, Neighbors)
    const snapshot = world.snapshot()
    world.add(entity, Position)
    world.spawnMany(50, Neighbors([{}, {}]), Position)
    world.compact()
    list.push({ cell: entity })
    expect(list.column('cost')).toEqual(Float32Array.of(2, 1))
    world.restore(snapshot)
    expect([...list]).toEqual([{ cell: NO_ENTITY, cost: 2 }])
  })

  test('describe shows an entity for a log', () => {
    const world = new World()
    const other = world.spawn(Enemy)
    const entity = world.spawn(
      Name({ value: 'hero' }),
      Position({ x: 0.1 }),
      Neighbors([{ cell: other }]),
      Team,
      Frozen,
    )
    world.disable(entity, Frozen)
    expect(world.describe(entity).split('\n')).toEqual([
      'hero#2',
      '  Frozen (off)',
      '  Name { value: "hero" }',
      '  Neighbors [{ cell: Enemy#1, cost: 1 }]',
      '  Position { x: 0.1, y: 0 }',
      '  Team { id: 0 }',
    ])
    world.destroy(other)
    expect([world.describe(other), world.describe(world.spawn())]).toEqual(['#1 (dead)', '#1v1'])
  })
})

describe('prefabs', () => {
  const Grunt = prefab(Position({ x: 1, y: 2 }), Neighbors([{ cost: 3 }]), children(Health, prefab(children(Enemy))))

  test('later parts override earlier ones, field by field', () => {
    const world = new World()
    for (let x = 0; x < 4 * WARM_UP; x++) {
      expect(world.get(world.spawn(Grunt, Position({ x })), Position)).toEqual({ x, y: 2 })
      expect(world.get(world.spawn(Position({ x }), Grunt, Position), Position)).toEqual({ x: 1, y: 2 })
    }
  })

  test('instances can be destroyed and spawned again, and share nothing', () => {
    const world = new World()
    for (const entity of [world.spawn(Grunt), world.spawn(Grunt)]) world.destroy(entity)
    expect(world.query().count).toBe(0)
    const [a, b] = world.spawnMany(2, Grunt)
    world.buffer(a, Neighbors).set(0, { cost: 9 })
    world.set(world.children(a)[0], Health, { points: 1 })
    for (const entity of [b, world.spawn(Grunt)]) {
      expect(world.buffer(entity, Neighbors).get(0).cost).toBe(3)
      expect(world.get(world.children(entity)[0], Health).points).toBe(10)
    }
    expect(world.query().count).toBe(12)
  })

  test('one with more descendants than a world can hold is refused at once', () => {
    let tree = prefab(Enemy)
    for (let level = 0; level < 60; level++) tree = children(tree, tree)
    expect(codeOf(() => new World().spawn(tree))).toBe('LIMIT')
  })
})

describe('hierarchy', () => {
  test('Children follows Parent, oldest first', () => {
    const world = new World()
    const [a, b, c, d] = world.spawnMany(4)
    for (const child of [d, b, c]) world.add(child, Parent({ entity: a }))
    world.set(b, Parent, { entity: d })
    expect([...world.buffer(a, Children)]).toEqual([{ entity: d }, { entity: c }])
    world.remove(b, Parent)
    expect(world.has(d, Children)).toBe(false)
    world.destroy(a)
    expect(world.query().toArray()).toEqual([b])
  })

  test('a chain of 50,000 is switched off and destroyed without running out of stack', () => {
    const world = new World()
    const root = world.spawn()
    for (let entity = root, i = 0; i < 50_000; i++) entity = world.spawn(Parent({ entity }))
    world.disable(root)
    expect([world.query().count, world.query().includeDisabled().count]).toEqual([0, 50_001])
    world.destroy(root)
    expect(world.query().includeDisabled().count).toBe(0)
  })
})

describe('observers', () => {
  test('onAdd finds all values and children of the spawn in place, and onRemove is given the last value', () => {
    const world = new World()
    const log: unknown[] = []
    world.onAdd(Enemy, (entity) => log.push(world.get(entity, Position).x, world.children(entity).length))
    world.onRemove(Position, (entity, last) => log.push(last.x, world.isAlive(entity)))
    const entity = world.spawn(Enemy, Position({ x: 4 }), children(Health))
    world.remove(entity, Position)
    world.add(entity, Position({ x: 5 }))
    world.destroy(entity)
    expect(log).toEqual([4, 1, 4, true, 5, false])
  })

  test('an unsubscribe works at once, even within a batch', () => {
    const world = new World()
    let calls = 0
    const stop = world.onAdd(Enemy, () => {
      calls++
      stop()
    })
    world.spawnMany(3, Enemy)
    world.spawn(Enemy)
    expect(calls).toBe(1)
  })

  test('they may change the world, and none is shown an addition that another has undone', () => {
    const world = new World()
    const log: string[] = []
    world.onAdd(Enemy, (entity) => world.add(entity, Health))
    world.onAdd(Health, (entity) => world.destroy(entity))
    world.onAdd(Health, () => log.push('too late'))
    world.onRemove(Enemy, () => world.spawn(Position))
    expect(world.isAlive(world.spawn(Enemy))).toBe(false)
    expect([world.query(Position).count, log]).toEqual([1, []])
  })

  test('one that throws is named, and stops neither the change nor the others', () => {
    const world = new World()
    const seen: Entity[] = []
    const cause = new Error('boom')
    world.onAdd(Enemy, () => {
      throw cause
    })
    world.onAdd(Enemy, (entity) => seen.push(entity))
    const error = refusalOf(() => world.spawnMany(2, Enemy))
    expect(error).toMatchObject({ code: 'OBSERVER_FAILED', message: 'An onAdd observer of Enemy threw: boom', cause })
    expect(seen).toEqual(world.query(Enemy).toArray())
    expect(seen).toHaveLength(2)
  })

  test('two that set each other off for ever end in an error', () => {
    const world = new World()
    world.onAdd(Enemy, (entity) => world.remove(entity, Enemy))
    world.onRemove(Enemy, (entity) => world.add(entity, Enemy))
    expect(codeOf(() => world.spawn(Enemy))).toBe('LIMIT')
    expect(world.isAlive(world.spawn(Health))).toBe(true)
  })
})

test('what is switched off keeps its data, and is absent only to queries', () => {
  const world = new World()
  const entity = world.spawn(Position({ x: 1 }), Health({ points: 2 }), children(Position))
  world.disable(entity, Health)
  expect([world.query(Health).count, world.query(Position).without(Health).count]).toEqual([0, 2])
  world.disable(entity)
  expect([world.query(Position).count, world.query(Position, Health).includeDisabled().count]).toEqual([0, 1])
  expect([world.has(entity, Health), world.get(entity, Health).points]).toEqual([true, 2])
  world.enable(entity)
  expect([world.query(Position).count, world.isEnabled(entity, Health)]).toEqual([2, false])
})

test('a disabled prefab starts switched off, with its children', () => {
  const world = new World()
  const parent = world.spawn(Position, children(disabled(Position, children(Position))))
  const positions = world.query(Position)
  expect(positions.toArray()).toEqual([parent])
  world.enable(world.children(parent)[0])
  expect(positions.count).toBe(3)
})

test("an entity without a name is shown by the game's own component, not by a library's", () => {
  const Body = component('Body', { mass: f32 })
  const Rock = component('Rock', { size: f32 })
  const world = new World()
  expect(world.describe(world.spawn(Body, Rock))).toMatch(/^Rock#1\n/)
})
