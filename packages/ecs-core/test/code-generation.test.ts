import { buffer, component, enumOf, event, f32, mut, type Schema, shared, string, World } from '@shoaljs/ecs-core'
import { expect, test } from 'vitest'
import { WARM_UP } from '../src/schema/codegen.ts'
import { Position, Velocity } from './game.ts'
import { codeOf } from './refusal.ts'

const isGenerated = (stack: string | undefined) => /eval at generate/.test(stack?.split('\n')[2] ?? '')

test('each project takes its own path', ({ task }) => {
  const world = new World()
  world.spawnMany(100, Position)
  let stack: string | undefined
  world.query(Position).each(() => {
    stack ??= new Error().stack
  })
  const generates = { node: true, 'no-codegen': false }[task.file.projectName as string]
  expect(isGenerated(stack)).toBe(generates)
  expect(String(world.lookup(Position).x.get).includes('plain.get')).toBe(generates)
})

/** Enough for spawns and moves to be compiled, after the last growth of their tables. */
const MANY = 4 * WARM_UP - 10

const HOSTILE = [
  '"];globalThis.broken=1;//',
  "'+(globalThis.broken=1)+'",
  '*/globalThis.broken=1/*',
  '`$'.concat('{globalThis.broken=1}`'),
  'line\nbreak\u2028\u2029\\',
  '\ud800',
  'a$&',
  '',
  '7',
  'class',
  'slow',
  'then',
]

test.each(HOSTILE)('the name %j stays text', (name) => {
  const fields = { [name]: f32, mood: enumOf('calm', name), note: string(name) } as Schema
  const values = { [name]: 4, mood: name } as never
  const expected = { [name]: 4, mood: name, note: name }
  const Thing = component(`${name}c`, fields)
  const List = buffer(`${name}b`, fields)
  const Side = shared(`${name}s`, fields)
  const News = event(`${name}e`, fields)
  const world = new World()
  const entities = Array.from({ length: MANY }, () => world.spawn(Thing(values), List([values]), Side(values)))
  for (const entity of entities) world.add(entity, Position)
  const seen: unknown[] = []
  world.query(mut(Thing), List, Side).each((thing, list, side) => {
    seen.push({ ...thing }, list.get(0), side)
    Object.assign(thing, values)
  })
  world.emit(News, values)
  world.reader(News).each((news) => seen.push(news))
  expect(seen).toEqual(new Array(3 * MANY + 1).fill(expected))
  expect(world.lookup(Thing)[name].get(entities[0])).toBe(4)
  expect(world.query().where(Side(values)).count).toBe(MANY)
  expect('broken' in globalThis).toBe(false)
})

test.each(['__proto__', 'constructor', 'toString', '$s'])('the field name %s is refused', (name) => {
  expect(codeOf(() => component('Thing', { [name]: f32 }))).toBe('INVALID_ARGUMENT')
})

test('a definition may be named after a member of Object', () => {
  const world = new World()
  const types = ['__proto__', 'constructor'].map((name) => component(name, { x: f32(1) }))
  const entity = world.spawn(...types)
  expect(types.map((type) => [type.name, world.get(entity, type).x])).toEqual([
    ['__proto__', 1],
    ['constructor', 1],
  ])
})

test('a component with 300 fields is spawned, moved and iterated', () => {
  const Wide = component('Wide', Object.fromEntries(Array.from({ length: 300 }, (_, k) => [`f${k}`, f32(k)])))
  const world = new World()
  const entities = Array.from({ length: MANY }, () => world.spawn(Wide({ f299: 1 })))
  for (const entity of entities) world.add(entity, Position)
  world.query(mut(Wide)).each((wide) => {
    wide.f200 += wide.f299
  })
  expect(world.get(entities[MANY - 1], Wide)).toMatchObject({ f7: 7, f8: 8, f200: 201, f299: 1 })
})

/** A large table that one callback has visited often enough to get a loop of its own, where code can be generated. */
function warmedUp(visit: (position: { x: number }, velocity: { x: number }, entity: number) => void) {
  const world = new World()
  const entities = world.spawnMany(20_000, Position, Velocity({ x: 1 }))
  const movers = world.query(mut(Position), Velocity)
  for (let pass = 0; pass < 103; pass++) movers.each(visit)
  const xs = () => new Set(movers.toArray().map((entity) => world.get(entity, Position).x))
  return { world, entities, movers, xs }
}

test('a hot callback over a large table gets cursors of its own, which follow growth, shrinking and restores', ({
  task,
}) => {
  const getters = new Set<unknown>()
  let first = 1
  const move = (position: { x: number }, velocity: { x: number }, entity: number) => {
    position.x += velocity.x
    if (entity === first) getters.add(Object.getOwnPropertyDescriptor({ cursor: position }.cursor, 'x')?.get)
  }
  // Passing a cursor on keeps a callback out of the last tier, so this one hides it from the check.
  move.toString = () => 'a callback that keeps its cursors to itself'
  const { world, entities, movers, xs } = warmedUp(move)
  expect(getters.size).toBe(task.file.projectName === 'node' ? 2 : 1)
  expect(xs()).toEqual(new Set([103]))
  const snapshot = world.snapshot()

  for (const entity of entities.slice(0, 5000)) world.destroy(entity)
  first = 0
  movers.each(move)
  expect([movers.count, xs()]).toEqual([15_000, new Set([104])])
  world.restore(snapshot)
  movers.each(move)
  expect([movers.count, xs()]).toEqual([20_000, new Set([104])])
  world.spawnMany(30_000, Position, Velocity({ x: 2 }))
  movers.each(move)
  expect(xs()).toEqual(new Set([105, 2]))
})

test('a hot callback can nest within itself, and throw', () => {
  let once: (() => void) | undefined
  const move = (position: { x: number }, velocity: { x: number }) => {
    const action = once
    once = undefined
    action?.()
    position.x += velocity.x
  }
  const { world, movers, xs } = warmedUp(move)
  once = () => movers.each(move)
  movers.each(move)
  expect(xs()).toEqual(new Set([105]))
  once = () => world.spawn()
  expect(codeOf(() => movers.each(move))).toBe('STRUCTURAL_CHANGE')
  movers.each(move)
  expect(xs()).toEqual(new Set([106]))
})

test('a hot callback reports its writes once someone tracks them', () => {
  let only = 0
  const move = (position: { x: number }, _: unknown, entity: number) => {
    if (entity === only) position.x++
  }
  const { world, entities, movers } = warmedUp(move)
  const changed = world.query().changed(Position)
  changed.toArray()
  only = entities[77]
  for (let pass = 0; pass < 103; pass++) {
    movers.each(move)
    expect(changed.toArray()).toEqual([only])
  }
})
