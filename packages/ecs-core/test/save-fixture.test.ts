// fixtures/save-v1.shoal was written by the first release. Every later one must read it, so never write it again.

import { readFileSync } from 'node:fs'
import { component, f32, Name, Parent } from '@shoaljs/ecs-core'
import { load, withMigrations } from '@shoaljs/ecs-core/save'
import { findInScene, Scene, unloadScene } from '@shoaljs/ecs-core/scene'
import { LocalTransform } from '@shoaljs/ecs-core/transform2d'
import { expect, test } from 'vitest'
import { Bag, Boss, emptyWorld, Numbers, Path, Ping, Score, Team, types, Unit } from './save-sample.ts'

const bytes = readFileSync(new URL('./fixtures/save-v1.shoal', import.meta.url))

// The file has version 2.
const Health = withMigrations(
  component('Health', { hp: f32 }),
  { convert: () => ({ points: -1 }) },
  { formerName: 'Life', rename: { points: 'hp' } },
)

const GENERATION = 2 ** 24
const [root, young, old, sleeper, bare] = [6, GENERATION + 2, GENERATION + 1, GENERATION + 4, 7]

function open() {
  const opened = emptyWorld()
  load(opened.world, bytes, { types: [...types, Health] })
  return opened
}

test('a file of format 1 gives every kind of field', () => {
  const { world } = open()
  expect(Object.values(world.get(root, Numbers))).toEqual([-0, NaN, -128, -32768, -(2 ** 31), 255, 65535, 2 ** 32 - 1])
  expect(world.get(root, Name).value).toBe('r\u00f6\u00f6t \u{1f41f} \ud800')
  const items = new Map([['key', { depth: [1.5, -0, null, true, 'x', 300] }]])
  expect(world.get(root, Bag)).toEqual({ items, cache: null })
  expect(world.get(bare, Bag).items).toBe(world.get(root, Bag).items)
  expect(world.get(young, Unit)).toEqual({ mood: 'angry', armed: true, target: sleeper })
  expect(world.get(sleeper, Unit)).toEqual({ mood: 'asleep', armed: false, target: 1 })
  expect(world.get(bare, Health)).toEqual({ hp: 30 })
})

test('a file of format 1 gives buffers, shared values, the hierarchy and what is off', () => {
  const { world } = open()
  expect([...world.buffer(old, Path)].map(({ x, label }) => x + label)).toEqual(['1a', '2a', '3'])
  expect(world.buffer(sleeper, Path).length).toBe(0)
  expect([young, sleeper].map((entity) => Object.values(world.get(entity, Team)))).toEqual([
    [1, 'go'],
    [2, ''],
  ])
  expect([world.children(root), world.get(young, Parent).entity]).toEqual([[old, young], root])
  expect([world.isEnabled(sleeper), world.has(young, Boss), world.isEnabled(young, Boss)]).toEqual([false, true, false])
})

test('a file of format 1 gives singletons, prefabs and scenes', () => {
  const { world } = open()
  const { points, reward } = world.getSingleton(Score)
  const entity = world.spawn(Numbers({ b: 2 }), reward)
  expect([points, world.get(entity, Numbers).a, world.get(entity, Numbers).b]).toEqual([12, 7, 2])
  expect([world.buffer(entity, Path).get(0).x, world.get(world.children(entity)[0], Team).id]).toEqual([1, 3])
  const scene = world.query(Scene).single()
  const lamp = findInScene(world, scene, 'lamp')
  expect(world.get(lamp, LocalTransform).x).toBe(0.5)
  expect([unloadScene(world, scene), world.isAlive(lamp)]).toEqual([true, false])
})

test('a file of format 1 gives the future: handles, random numbers, time, state and unread news', () => {
  const { world, weather, log } = open()
  expect(world.spawnMany(3)).toEqual([16777224, 16777226, 11])
  expect([world.random.next(), world.time.tick, world.time.elapsed]).toEqual([0.2476591425947845, 2, 0.04])
  expect(weather).toEqual({ wind: 2.5, cells: Int16Array.of(1, -2, 3) })
  expect(world.reader(Ping).isEmpty).toBe(false)
  world.update(0.01)
  expect(log).toEqual([`hit ${young} 4`, `changed ${young}`, 'gone 5', 'gone 3'])
})
