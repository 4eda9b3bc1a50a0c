import {
  Cleanup,
  children,
  component,
  cos,
  FixedStep,
  group,
  mut,
  Name,
  object,
  Parent,
  Presentation,
  prefab,
  type StateData,
  sin,
  system,
  World,
} from '@shoaljs/ecs-core'
import { Interpolated, LocalTransform, Transform, transform2d } from '@shoaljs/ecs-core/transform2d'
import { expect, test } from 'vitest'
import { Enemy, Frozen, Health, Hit, Neighbors, Position, Score, Team } from './game.ts'

const Ship = prefab(Transform, Interpolated, Health, children(prefab(Enemy, LocalTransform({ x: 1 }))))
const slow = group({ name: 'slow', parent: FixedStep, fixedDt: 0.1 })

const simulation = [
  system({
    name: 'hurt',
    group: FixedStep,
    setup: (world) => world.reader(Hit),
    update: ({ world, commands }, hits) =>
      hits.each(({ target, damage }) => {
        const points = (world.tryGet(target, Health)?.points ?? 0) - damage
        if (points > 0) world.set(target, Health, { points })
        else commands.destroy(target)
      }),
  }),
  system({
    name: 'fly',
    group: FixedStep,
    setup: (world) => world.query(mut(Transform)).with(Health),
    update: ({ dt, time }, ships) =>
      ships.each((pose) => {
        pose.rotation += sin(time.elapsed) * dt
        pose.x += cos(pose.rotation) * dt
      }),
  }),
  system({
    name: 'shoot',
    group: group({ name: 'fast', parent: FixedStep, fixedDt: 1 / 90 }),
    setup: (world) => world.query(Transform, Parent).changed(Transform),
    update: ({ world }, guns) =>
      guns.each((pose, parent) => {
        if (world.random.next() < 0.05 + pose.y / 100) world.emit(Hit, { target: parent.entity, damage: 3 })
      }),
  }),
  system({
    name: 'launch',
    group: slow,
    update: ({ world, commands }) => void commands.spawn(Ship, Team({ id: world.random.int(0, 3) })),
  }),
]

/** Systems that only look on, once in each frame. */
const views = [Presentation, Cleanup].map((within) =>
  system({
    name: `view in ${within.name}`,
    group: within,
    setup: (world) => ({ moved: world.query().changed(Transform), hits: world.reader(Hit) }),
    update(_, { moved, hits }) {
      moved.toArray()
      hits.each(() => {})
    },
  }),
)

function play(rate: number, seed = 1) {
  const inSteps: string[] = []
  const record = system({
    name: 'record',
    group: slow,
    order: 'last',
    update: ({ world }) => void inSteps.push(world.hash()),
  })
  const world = new World({ seed }).use(transform2d()).addSystems(...simulation, record)
  if (rate !== 60) world.addSystems(...views)
  for (let frame = 0; frame < 5 * rate; frame++) world.update(1 / rate)
  return { world, result: { inSteps, end: world.hash(), tick: world.time.tick } }
}

test('the same seed gives the same hashes at any frame rate, watched or not, in steps and after them', () => {
  const { world, result } = play(60)
  expect(world.query(Health).count).toBeGreaterThan(3)
  expect(world.query(Health).count).toBeLessThan(40)
  expect(new Set(result.inSteps).size).toBe(50)
  for (const rate of [7, 30, 144]) expect(play(rate).result).toEqual(result)
  expect(play(60, 2).result.end).not.toBe(result.end)
})

test('a snapshot replays the same future, many times and in another world', () => {
  const { world } = play(144)
  world.update(0.01)
  const snapshot = world.snapshot()
  const future = (each: World) => {
    for (let frame = 0; frame < 40; frame++) each.update(0.013)
    return [each.hash(), each.query().toArray(), { ...each.time }]
  }
  const expected = future(world)
  for (const each of [world, world, play(30, 9).world]) {
    each.restore(snapshot)
    expect(future(each)).toEqual(expected)
  }
})

test('a snapshot that is passed back is overwritten, in the same memory', () => {
  const world = new World()
  const [entity] = world.spawnMany(1000, Position)
  const snapshot = world.snapshot()
  const memory = [...snapshot.memory]
  world.set(entity, Position, { x: 1 })
  expect(world.snapshot(snapshot)).toBe(snapshot)
  expect(snapshot.memory.every((buffer, i) => buffer === memory[i])).toBe(true)
  world.spawnMany(5000, Position)
  const hash = world.hash()
  world.snapshot(snapshot)
  world.query().destroyAll()
  world.restore(snapshot)
  expect([world.hash(), world.get(entity, Position).x]).toEqual([hash, 1])
})

test('every kind of state changes the hash, and a restore brings it back', () => {
  const world = new World()
  const [a, b] = world.spawnMany(2, Position, Neighbors([{}]), Name, Team, Enemy)
  const extra = { count: 0, list: new Int16Array(2) }
  world.addState({
    name: 'extra',
    capture: () => extra,
    restore(data) {
      extra.count = data?.count as number
      extra.list.set(data?.list as Int16Array)
    },
  })
  const changes = [
    () => {},
    () => world.set(a, Position, { x: 1e-30 }),
    () => world.set(b, Position, { x: 1e-30 }),
    () => world.buffer(a, Neighbors).set(0, { cost: 2 }),
    () => world.buffer(a, Neighbors).clear(),
    () => world.set(a, Name, { value: 'a' }),
    () => world.set(a, Team, { id: 1 }),
    () => world.add(a, Frozen),
    () => world.add(a, Parent({ entity: b })),
    () => world.disable(a),
    () => world.disable(a, Enemy),
    () => [world.remove(a, Enemy), world.add(a, Enemy)],
    () => world.destroy(world.spawn()),
    () => [world.destroy(a), world.destroy(b)],
    () => [world.destroy(b), world.destroy(a)],
    () => world.setSingleton(Score),
    () => world.setSingleton(Score, { best: 1 }),
    () => world.emit(Hit),
    () => world.random.next(),
    () => world.update(1 / 60),
    () => extra.count++,
    () => extra.list.fill(1),
  ]
  const [snapshot, start] = [world.snapshot(), world.hash()]
  const hashes = changes.map((change) => {
    change()
    const hash = world.hash()
    world.restore(snapshot)
    expect(world.hash()).toBe(start)
    return hash
  })
  expect(new Set(hashes).size).toBe(changes.length)
  expect(start).toMatch(/^[0-9a-f]{16}$/)
})

test("objects, a NaN's bits, part of a step and readers outside of systems are not in the hash", () => {
  const Holder = component('Holder', { value: object<number[]>() })
  const [one, other] = [0, 1].map((which) => {
    const world = new World()
    world.spawn(Holder({ value: [which] }), Position)
    world.query(mut(Position)).eachChunk(({ x }) => new Uint32Array(x.buffer).fill(0x7fc00000 + which))
    world.addState({ name: 'view', hashed: false, capture: () => ({ which }), restore() {} })
    if (which) world.reader(Hit)
    world.emit(Hit)
    world.update(which / 100)
    return world.hash()
  })
  expect(one).toBe(other)
})

test('a restore calls no observer, keeps references to objects, and resets state that it does not know', () => {
  const Holder = component('Holder', { value: object<number[]>() })
  const world = new World()
  const value = [1]
  const entity = world.spawn(Holder({ value }))
  const snapshot = world.snapshot()
  world.destroy(entity)
  const calls: (StateData | string | undefined)[] = []
  world.onAdd(Holder, () => calls.push('observer'))
  const takeOut = world.addState({ name: 'late', capture: () => ({}), restore: (data) => calls.push(data) })
  world.restore(snapshot)
  takeOut()
  world.restore(snapshot)
  expect(world.get(entity, Holder).value).toBe(value)
  expect(calls).toEqual([undefined])
})

test('a system of Presentation sees a restore as changes, and one of the simulation sees nothing', () => {
  const seen: Record<string, unknown> = {}
  const watchers = [FixedStep, Presentation].map((within) =>
    system({
      name: within.name,
      group: within,
      setup: (world) => [world.query().changed(Position), world.query().added(Position), world.removals(Position)],
      update(_, sources) {
        seen[within.name] = sources.map((source) => {
          const entities: number[] = []
          source.each((entity) => entities.push(entity))
          return entities
        })
      },
    }),
  )
  const world = new World().addSystems(...watchers)
  const [kept, revived] = world.spawnMany(2, Position)
  world.update(1 / 60)
  const snapshot = world.snapshot()
  world.destroy(revived)
  const undone = world.spawn(Position)
  world.update(1 / 60)
  world.restore(snapshot)
  world.update(1 / 60)
  expect(seen).toEqual({ FixedStep: [[], [], []], Presentation: [[kept, revived], [revived], [undone]] })
})
