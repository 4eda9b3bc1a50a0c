import { Cleanup, FixedStep, Initialization, type Reader, Simulation, system, World } from '@shoaljs/ecs-core'
import { expect, test } from 'vitest'
import { Hit } from './game.ts'

function drain(reader: Reader<{ damage: number }>): number[] {
  const seen: number[] = []
  reader.each((hit) => seen.push(hit.damage))
  return seen
}

test('each reader sees each event once, whichever way it crosses frames with 0, 1 and 3 fixed steps', () => {
  const sent: number[] = []
  const logs: number[][] = []
  let sending = true
  const world = new World()
  for (const group of [Initialization, FixedStep, Simulation, Cleanup]) {
    const log: number[] = []
    logs.push(log)
    const update = (_: unknown, hits: Reader<{ damage: number }>) => {
      log.push(...drain(hits))
      if (sending) world.emit(Hit, { damage: sent.push(sent.length + 1) })
    }
    world.addSystems(system({ name: group.name, group, setup: () => world.reader(Hit), update }))
  }
  for (const steps of [0, 1, 3, 0, 0, 0, 3, 1]) world.update(steps / 60)
  sending = false
  world.update(1 / 60)
  expect(sent).toHaveLength(8 * 3 + 8)
  expect(logs).toEqual([sent, sent, sent, sent])
})

test('a reader whose system is off for an hour pins bounded memory, and counts what it missed', () => {
  const seen: number[] = []
  let missed = 0
  const sleeper = system({
    name: 'sleeper',
    setup: (world) => world.reader(Hit),
    update(_, hits) {
      hits.each((hit) => seen.push(hit.damage))
      missed = hits.missed
    },
  })
  const world = new World().addSystems(sleeper)
  world.disableSystem(sleeper)
  const frames = 3600 * 60
  for (let frame = 0; frame < frames; frame++) {
    world.emit(Hit, { damage: frame })
    world.update(0)
  }
  expect(world.snapshot().byteLength).toBeLessThan(1_000_000)
  world.enableSystem(sleeper)
  world.update(0)
  expect(seen.length).toBeGreaterThanOrEqual(65_536)
  expect([seen[0], seen.at(-1), missed + seen.length]).toEqual([missed, frames - 1, frames])
})

test('a burst of any size waits for a reader that is a few frames late', () => {
  const world = new World()
  const hits = world.reader(Hit)
  for (let i = 0; i < 100_000; i++) world.emit(Hit)
  for (let frame = 0; frame < 60; frame++) world.update(0)
  expect([drain(hits).length, hits.missed]).toEqual([100_000, 0])
})

test('a new reader starts with the events of the current frame', () => {
  const world = new World()
  world.reader(Hit)
  world.emit(Hit, { damage: 1 })
  world.update(0)
  world.emit(Hit, { damage: 2 })
  expect(drain(world.reader(Hit))).toEqual([2])
})

test('what is sent during each waits for the next call, and a throw loses nothing else', () => {
  const world = new World()
  const hits = world.reader(Hit)
  for (const damage of [1, 2]) world.emit(Hit, { damage })
  hits.each((hit) => world.emit(Hit, { damage: hit.damage * 10 }))
  const fail = () => {
    throw new Error('boom')
  }
  expect(() => hits.each(fail)).toThrow('boom')
  expect([hits.isEmpty, drain(hits), hits.isEmpty]).toEqual([false, [20], true])
})

test('a system that asks for a reader in each update keeps its place', () => {
  const seen: number[] = []
  const world = new World()
  world.addSystems(
    system({ name: 'read', group: FixedStep, update: () => void seen.push(...drain(world.reader(Hit))) }),
  )
  for (const steps of [2, 0, 2]) {
    world.emit(Hit, { damage: steps })
    world.update(steps / 60)
  }
  expect(seen).toEqual([2, 0, 2])
})

test('nothing is kept for a disposed reader', () => {
  const world = new World()
  const empty = world.snapshot().byteLength
  const hits = world.reader(Hit)
  world.emit(Hit)
  world.update(0)
  expect(world.snapshot().byteLength).toBeGreaterThan(empty)
  hits.dispose()
  world.update(0)
  expect(world.snapshot().byteLength).toBe(empty)
})
