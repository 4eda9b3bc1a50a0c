// A small world with every kind of data that a save can hold.

import {
  bool,
  buffer,
  children,
  component,
  entityRef,
  enumOf,
  event,
  FixedStep,
  f32,
  f64,
  i8,
  i16,
  i32,
  Name,
  object,
  Parent,
  prefab,
  ShoalError,
  shared,
  singleton,
  string,
  system,
  tag,
  u8,
  u16,
  u32,
  World,
} from '@shoaljs/ecs-core'
import { prefabRef } from '@shoaljs/ecs-core/scene'
import { expect } from 'vitest'

export const Numbers = component('Numbers', { a: f32, b: f64, c: i8, d: i16, e: i32, f: u8, g: u16, h: u32 })
export const Unit = component('Unit', { mood: enumOf('calm', 'angry', 'asleep'), armed: bool, target: entityRef })
export const Bag = component('Bag', {
  items: object<Map<string, unknown>>({ codec: { encode: (map) => [...map], decode: (data) => new Map(data as []) } }),
  cache: object({ transient: true }),
})
export const Boss = tag('Boss')
export const Path = buffer('Path', { x: f32, label: string })
export const Team = shared('Team', { id: u8, motto: string })
export const Score = singleton('Score', { points: i32, reward: prefabRef })
export const Hit = event('Hit', { target: entityRef, damage: i32 })
export const Ping = event('Ping')
export const types = [Numbers, Unit, Bag, Boss, Path, Team, Score, Hit, Ping]

export const Reward = prefab(Boss, Numbers({ a: 7 }), Path([{ x: 1 }]), children(prefab(Unit, Team({ id: 3 }))))

/** A world with the sample's system and plug-in state, and no entities. */
export function emptyWorld() {
  const world = new World({ seed: 5 })
  const weather = { wind: 0, cells: new Int16Array(3) }
  const log: string[] = []
  world.addState({
    name: 'weather',
    capture: () => weather,
    check: ({ wind, cells }) =>
      typeof wind === 'number' && cells instanceof Int16Array && cells.length === 3 ? undefined : 'it is no weather',
    restore(data) {
      weather.wind = Number(data?.wind ?? 0)
      weather.cells.set((data?.cells as Int16Array) ?? [0, 0, 0])
    },
  })
  world.addSystems(
    system({
      name: 'watch',
      group: FixedStep,
      setup: () => ({ hits: world.reader(Hit), changed: world.query(Unit).changed(Unit), gone: world.removals(Unit) }),
      update(_, { hits, changed, gone }) {
        hits.each((hit) => log.push(`hit ${hit.target} ${hit.damage}`))
        changed.each((_, entity) => log.push(`changed ${entity}`))
        gone.each((entity) => log.push(`gone ${entity}`))
      },
    }),
  )
  return { world, weather, log }
}

/** The sample, some frames into its life, with news that its system has yet to see. */
export function sampleWorld() {
  const { world, weather, log } = emptyWorld()
  const spare = world.spawnMany(5, Unit)
  const root = world.spawn(
    Name({ value: 'r\u00f6\u00f6t \u{1f41f} \ud800' }),
    Numbers({ a: -0, b: Number.NaN, c: -128, d: -32768, e: -(2 ** 31), f: 255, g: 65535, h: 2 ** 32 - 1 }),
    Bag({ items: new Map([['key', { depth: [1.5, -0, null, true, 'x', 300] }]]), cache: {} }),
  )
  for (const index of [3, 0, 1]) world.destroy(spare[index])
  const young = world.spawn(Unit({ mood: 'angry', armed: true }), Team({ id: 1, motto: 'go' }), Boss)
  const old = world.spawn(Parent({ entity: root }), Path([{ x: 1, label: 'a' }, { x: 2, label: 'a' }, { x: 3 }]))
  world.add(young, Parent({ entity: root }))
  const sleeper = world.spawn(Unit({ mood: 'asleep', target: spare[0] }), Team({ id: 2 }), Path)
  const bare = world.spawn()
  world.update(0.04)
  world.random.next()
  world.set(young, Unit, { target: sleeper })
  world.disable(sleeper)
  world.disable(young, Boss)
  world.destroy(spare[4])
  world.destroy(spare[2])
  world.setSingleton(Score, { points: 12, reward: Reward })
  world.emit(Hit, { target: young, damage: 4 })
  world.emit(Ping)
  weather.wind = 2.5
  weather.cells.set([1, -2, 3])
  log.length = 0
  return { world, weather, log, root, young, old, sleeper, bare, spare }
}

/** What a failed call must leave as it was. */
export function stateOf(world: World) {
  return { hash: world.hash(), names: [...world.storage.types.keys()], tables: world.storage.tables.list.length }
}

/** The error that `action` throws. The world must be untouched by it. */
export function refusal(world: World, action: () => unknown): ShoalError {
  const before = stateOf(world)
  let thrown: unknown
  try {
    action()
  } catch (error) {
    thrown = error
  }
  expect(thrown).toBeInstanceOf(ShoalError)
  expect(stateOf(world)).toEqual(before)
  return thrown as ShoalError
}
