import { component, type Entity, entityRef, NO_ENTITY, slotOf, World } from '@shoaljs/ecs-core'
import { expect, test } from 'vitest'
import { WARM_UP } from '../src/schema/codegen.ts'
import { Health, Neighbors, Position } from './game.ts'
import { codeOf } from './refusal.ts'

test.each([1, 256, 2048, 100_000])('a handle stays dead when its slot has been reused %i times', (times) => {
  const world = new World()
  const dead = world.spawn(Health({ points: 1 }), Neighbors)
  const list = world.buffer(dead, Neighbors)
  let heir = dead
  for (let i = 0; i < times; i++) {
    world.destroy(heir)
    heir = world.spawn(Health({ points: 2 }), Neighbors)
  }
  const { points } = world.lookup(Health)
  const commands = world.createCommands()
  expect(slotOf(heir)).toBe(slotOf(dead))
  expect([world.isAlive(dead), world.has(dead, Health), world.destroy(dead), commands.destroy(dead)]).not.toContain(
    true,
  )
  expect(world.tryGet(dead, Health)).toBeUndefined()
  for (const access of [
    () => world.get(dead, Health),
    () => world.set(dead, Health, { points: 3 }),
    () => world.add(dead, Position),
    () => world.remove(dead, Health),
    () => world.disable(dead),
    () => points.get(dead),
    () => points.set(dead, 3),
    () => list.push(),
  ]) {
    expect(codeOf(access)).toBe('DEAD_ENTITY')
  }
  commands.playback()
  expect(world.get(heir, Health)).toEqual({ points: 2 })
})

test("a reused slot has default values, never the last owner's", () => {
  const world = new World()
  for (let round = 0; round < WARM_UP + 5; round++) {
    world.destroy(world.spawn(Health({ points: 1 }), Neighbors([{ cost: 5 }])))
    const entity = world.spawn(Health, Neighbors)
    expect(world.get(entity, Health)).toEqual({ points: 10 })
    expect(world.buffer(entity, Neighbors).push()).toBe(1)
    expect(world.buffer(entity, Neighbors).get(0)).toEqual({ cell: NO_ENTITY, cost: 1 })
    world.destroy(entity)
  }
})

test('two million entities are all distinct and correct', () => {
  const world = new World()
  const { points } = world.lookup(Health)
  const entities = world.spawnMany(1_900_000, Health)
  while (entities.length < 2_000_000) entities.push(world.spawn(Health))
  for (let i = 0; i < entities.length; i++) points.set(entities[i], i)
  expect(entities.findIndex((entity, i) => points.get(entity) !== i)).toBe(-1)
  expect(world.query(Health).count).toBe(2_000_000)
})

test.each([
  { way: 'destroy', rounds: 0 },
  { way: 'destroy', rounds: WARM_UP + 5 },
  { way: 'destroyAll', rounds: 0 },
])('a slot that has run out of generations is retired for good, by $way after $rounds rounds', ({ way, rounds }) => {
  const world = new World()
  for (let round = 0; round < rounds; round++) world.destroy(world.spawn(Health({ points: 1 })))
  const first = world.spawn(Health)
  world.destroy(first)
  // Getting here by spawning would take 2^29 rounds.
  world.storage.slots.handles[slotOf(first)] = -1 - (2 ** 53 - 2 * 2 ** 24 + slotOf(first))
  const old = [0, 1].map(() => {
    const entity = world.spawn(Health({ points: 4 }))
    expect([slotOf(entity), Number.isSafeInteger(entity)]).toEqual([slotOf(first), true])
    expect(world.lookup(Health).points.get(entity)).toBe(4)
    if (way === 'destroy') world.destroy(entity)
    else world.query(Health).destroyAll()
    return entity
  })
  expect(old[1]).toBe(2 ** 53 - 2 ** 24 + slotOf(first))
  world.restore(world.snapshot())
  expect(world.spawnMany(3, Health)).toEqual([1, 2, 3].map((step) => slotOf(first) + step))
  expect([first, ...old].some((entity) => world.isAlive(entity))).toBe(false)
})

test('what is no living handle is not alive', () => {
  const world = new World()
  const entity = world.spawn(Health)
  expect(NO_ENTITY).toBe(0)
  for (const other of [0, -1, -2, entity + 0.5, entity + 2 ** 32, 99, Number.NaN, undefined, null, `${entity}`]) {
    expect([world.isAlive(other as Entity), world.has(other as Entity, Health)]).toEqual([false, false])
  }
})

test('a reference to a destroyed entity is a dead handle', () => {
  const Target = component('Target', { entity: entityRef })
  const world = new World()
  const prey = world.spawn()
  const hunter = world.spawn(Target({ entity: prey }))
  world.destroy(prey)
  world.spawn()
  expect(world.get(hunter, Target).entity).toBe(prey)
  expect(world.isAlive(prey)).toBe(false)
})
