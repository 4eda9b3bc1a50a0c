import {
  buffer,
  component,
  FixedStep,
  f32,
  group,
  Name,
  Simulation,
  shared,
  singleton,
  system,
  tag,
  u8,
  World,
} from '@shoaljs/ecs-core'
import * as inspect from '@shoaljs/ecs-core/inspect'
import { afterEach, expect, test, vi } from 'vitest'
import { codeOf } from './refusal.ts'

const { definitionsOf, entitiesOf, interceptFrames, labelOf, memoryOf, profileSystems } = inspect
const { scheduleOf, tableOf, tablesOf } = inspect

const Position = component('Position', { x: f32, y: f32 })
const Enemy = tag('Enemy')
const Team = shared('Team', { id: u8 })
const Path = buffer('Path', { x: f32 })
const Score = singleton('Score', { points: f32 })
const idle = (name, options = {}) => system({ name, update() {}, ...options })

afterEach(() => vi.restoreAllMocks())

test('definitions are listed by name, without the mark of what is switched off', () => {
  const world = new World()
  world.disable(world.spawn(Position))
  world.query(Enemy)
  world.setSingleton(Score)
  expect(definitionsOf(world)).toEqual([Enemy, Position, Score])
})

test('paging gives each entity that lives throughout once, whatever happens between pages', () => {
  const world = new World()
  const all = world.spawnMany(10, Position)
  const first = entitiesOf(world, { limit: 4 })
  world.destroy(all[3])
  world.spawn(Enemy)
  world.destroy(all[5])
  world.add(all[0], Enemy)
  world.disable(all[9])
  expect(first).toEqual(all.slice(0, 4))
  expect(entitiesOf(world, { after: first[3] })).toEqual([all[4], ...all.slice(6)])
  expect(entitiesOf(world, { after: all[9] })).toEqual([])
})

test('an entity that commands have only promised is not listed', () => {
  const world = new World()
  const commands = world.createCommands()
  const promised = commands.spawn(Position)
  expect(entitiesOf(world)).toEqual([])
  commands.playback()
  expect(entitiesOf(world)).toEqual([promised])
})

test('a label has the name or tag, the slot and the generation', () => {
  const world = new World()
  const hero = world.spawn(Name({ value: 'Hero' }))
  expect(labelOf(world, hero)).toBe('Hero#1')
  world.destroy(hero)
  expect(labelOf(world, world.spawn(Position, Enemy))).toBe('Enemy#1v1')
  expect(labelOf(world, hero)).toBe('#1')
})

test('a table tells what it holds, and stays the same live object', () => {
  const world = new World()
  const entity = world.spawn(Position, Enemy, Team({ id: 2 }))
  world.disable(entity, Enemy)
  world.disable(entity)
  const table = tableOf(world, entity)
  expect(table).toMatchObject({ components: [Enemy, Position, Team], disabled: [Enemy], enabled: false, count: 1 })
  expect([...table.shared]).toEqual([[Team, { id: 2 }]])
  expect(tablesOf(world)).toContain(table)
  world.enable(entity)
  expect([table.count, tableOf(world, entity).enabled]).toEqual([0, true])
})

test('memory is counted for columns, buffers and handles', () => {
  const world = new World()
  const [first] = world.spawnMany(1000, Position)
  const owner = world.spawn(Path)
  world.buffer(owner, Path).resize(64)
  world.compact()
  expect(tableOf(world, first)).toMatchObject({ capacity: 1000, byteLength: 1000 * (4 + 4 + 8) })
  expect(memoryOf(world)).toEqual({ tables: 16_000 + 4 * (12 + 8), buffers: 64 * 4, handles: 1002 * 16 })
})

test('the schedule is a tree in running order, with rates, switches and runs', () => {
  const Slow = group({ name: 'Slow', fixedDt: 0.5 })
  const Manual = group({ name: 'Manual', manual: true })
  const late = idle('late', { after: [Slow] })
  const world = new World().addSystems(late, idle('slow', { group: Slow }), idle('byHand', { group: Manual }))
  world.update(0)
  world.disableSystem(late)
  const groups = scheduleOf(world)
  expect(groups.map(({ group }) => group.name).join()).toBe('Initialization,FixedStep,Simulation,Presentation,Cleanup')
  expect(groups[1]).toMatchObject({ group: FixedStep, fixedDt: 1 / 60, members: [] })
  expect(groups[2].members).toMatchObject([
    { group: Slow, fixedDt: 0.5, manual: false, members: [{ enabled: true, runs: 0 }] },
    { system: late, enabled: false, runs: 1 },
    { group: Manual, fixedDt: undefined, manual: true },
  ])
})

test('a frame that is intercepted and not run takes no time', () => {
  const world = new World()
  const seen = []
  const release = interceptFrames(world, (run, dt) => seen.push(dt) > 1 && run())
  world.update(0.25)
  expect([world.time.elapsed, world.time.tick]).toEqual([0, 0])
  world.update(0.1)
  release()
  world.update(0.1)
  expect([seen, world.time.tick]).toEqual([[0.25, 0.1], 12])
})

test('interceptors nest newest first, and leave in any order', () => {
  const log = []
  const world = new World().addSystems(idle('work', { update: () => log.push('work') }))
  const [a, b, c] = [...'abc'].map((name) => interceptFrames(world, (run) => log.push(name) && run()))
  for (const release of [b, b, c, a]) {
    world.update(0)
    release()
  }
  world.update(0)
  expect(log.join(' ')).toBe('c b a work c a work c a work a work work')
})

test('a profile leaves the time of inner systems out, and passes over those that did not run', () => {
  let now = 0
  vi.spyOn(performance, 'now').mockImplementation(() => now)
  const Inner = group({ name: 'Inner', manual: true })
  const world = new World().addSystems(
    idle('inner', { group: Inner, update: () => (now += 5) }),
    idle('outer', {
      update() {
        now += 2
        world.runGroup(Inner)
      },
    }),
    idle('waiting', { when: () => ({ isEmpty: true }) }),
    idle('lacking', { requires: [Score] }),
  )
  const times = []
  const stop = profileSystems(world, ({ name }, milliseconds) => times.push(name, milliseconds))
  world.runGroup(Simulation)
  stop()
  world.update(0)
  expect(times).toEqual(['inner', 5, 'outer', 2])
})

test('a system that throws is still profiled, and still blamed', () => {
  const world = new World().addSystems(idle('broken', { update: () => JSON.parse('{') }))
  const names = []
  profileSystems(world, ({ name }) => names.push(name))
  expect(codeOf(() => world.update(0))).toBe('SYSTEM_FAILED')
  expect(names).toEqual(['broken'])
})

test('bad arguments and disposed worlds are refused', () => {
  const world = new World()
  const dead = world.spawn()
  world.destroy(dead)
  expect(codeOf(() => tableOf(world, dead))).toBe('DEAD_ENTITY')
  for (const misuse of [
    () => entitiesOf(world, { limit: 0 }),
    () => entitiesOf(world, { after: -1 }),
    () => entitiesOf(world, { start: 1 }),
    () => labelOf(world, 'hero'),
    () => interceptFrames(world),
    () => profileSystems(world),
  ])
    expect(codeOf(misuse)).toBe('INVALID_ARGUMENT')
  world.dispose()
  for (const call of Object.values(inspect)) {
    expect(codeOf(() => call({}, dead))).toBe('INVALID_ARGUMENT')
    expect(codeOf(() => call(world, dead))).toBe('DISPOSED')
  }
})
