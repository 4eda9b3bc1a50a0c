import {
  buffer,
  Children,
  children,
  component,
  disabled,
  enumOf,
  event,
  FixedStep,
  f32,
  group,
  indexBy,
  mut,
  NO_ENTITY,
  object,
  optional,
  Parent,
  prefab,
  randomFromIndex,
  ShoalError,
  shared,
  singleton,
  system,
  tag,
  u8,
  World,
  worldOf,
} from '@shoaljs/ecs-core'
import { onTeleport, propagateTransforms, teleport, transform2d } from '@shoaljs/ecs-core/transform2d'
import { describe, expect, test } from 'vitest'
import { Enemy, Frozen, Health, Hit, Neighbors, Position, Score, Team, Velocity } from './game.ts'
import { codeOf, refusalOf } from './refusal.ts'

/** Passes what the types would stop, as a JavaScript caller can. */
const bad = (value?: unknown) => value as never
const update = () => {}
const idle = system({ name: 'idle', update })
const stranger = system({ name: 'stranger', update })

function setUp() {
  const world = new World().addSystems(idle).use({ name: 'sound', install() {} })
  const e = world.spawn(Enemy, Position({ x: 1 }), Health, Neighbors([{}]), Team, children(Position))
  const dead = world.spawn()
  world.destroy(dead)
  const [child] = world.children(e)
  const [list, hits] = [world.buffer(e, Neighbors), world.reader(Hit)]
  const [all, index] = [world.query(Position), indexBy(world, Health, 'points')]
  return { world, e, child, dead, list, hits, all, index, commands: world.createCommands() }
}

type Scene = ReturnType<typeof setUp>

/** A call, and what its message must say, in order. */
type Misuse = [call: (scene: Scene) => unknown, ...says: string[]]

const during =
  (call: Misuse[0]): Misuse[0] =>
  (scene) =>
    scene.all.each(() => call(scene))

const MISUSES: Record<string, Misuse[]> = {
  DEAD_ENTITY: [
    [({ world, dead }) => world.get(dead, Position), 'world.get()', '#3', 'isAlive'],
    [({ world, dead }) => world.set(dead, Position, {}), 'world.set()', '#3'],
    [({ world, dead }) => world.buffer(dead, Neighbors), 'world.buffer()', '#3'],
    [({ world, dead }) => world.children(dead), 'world.children()', '#3'],
    [({ world, dead }) => world.componentsOf(dead), 'world.componentsOf()', '#3'],
    [({ world, dead }) => world.enable(dead), 'world.enable()', '#3'],
    [({ world, dead }) => world.lookup(Position).x.get(dead), 'lookup(Position).x.get()', '#3'],
    [({ world, dead }) => world.spawn(Position, Parent({ entity: dead })), 'world.spawn()', 'Parent', '#3'],
    [({ world, dead }) => world.spawnMany(2, Parent({ entity: dead })), 'world.spawnMany()', 'Parent', '#3'],
    [({ world, child }) => world.set(child, Parent, { entity: NO_ENTITY }), 'Parent', 'NO_ENTITY'],
    [({ all, dead }) => all.addAll(Parent({ entity: dead })), 'query.addAll()', '#3'],
    [({ world, dead }) => teleport(world, dead, {}), 'teleport()', '#3'],
  ],
  MISSING_COMPONENT: [
    [({ world, e }) => world.get(e, Velocity), 'world.get()', 'Enemy#1', 'Velocity', 'Add it'],
    [({ world, e }) => world.set(e, Velocity, { x: 1 }), 'world.set()', 'Velocity'],
    [({ world, e }) => world.lookup(Velocity).x.set(e, 1), 'lookup(Velocity).x.set()', 'Enemy#1'],
    [({ world, e }) => world.disable(e, Frozen), 'world.disable()', 'Frozen'],
    [({ world, child }) => world.buffer(child, Neighbors), 'world.buffer()', 'Neighbors'],
    [({ world, e }) => teleport(world, e, { x: 1 }), 'teleport()', 'Transform'],
  ],
  MISSING_SINGLETON: [[({ world }) => world.getSingleton(Score), 'world.getSingleton()', 'Score', 'requires']],
  UNKNOWN_FIELD: [
    [({ world }) => world.emit(event('Ping'), bad({ at: 1 })), 'Ping has no field "at"', 'no values'],
    [() => Position(bad({ z: 1 })), 'Position()', '"z"', 'x, y'],
    [() => Neighbors(bad([{ z: 1 }])), 'Neighbors()', '"z"', 'cell, cost'],
    [({ world, e }) => world.set(e, Position, bad({ x: 5, z: 1 })), 'world.set()', '"z"'],
    [({ world }) => world.setSingleton(Score, bad({ point: 1 })), 'world.setSingleton()', '"point"', 'points'],
    [({ world }) => world.emit(Hit, bad({ z: 1 })), 'world.emit()', '"z"'],
    [({ world }) => world.lookup(Position)[bad('z')], 'world.lookup()', '"z"'],
    [({ world }) => indexBy(world, Position, bad('z')), 'indexBy()', '"z"'],
    [({ all }) => all.each((position) => position[bad('z')]), 'query.each()', '"z"'],
    [({ all }) => all.eachChunk((position) => position[bad('z')]), 'query.eachChunk()', '"z"'],
    [({ list }) => list.push(bad({ z: 1 })), 'buffer.push()', '"z"'],
    [({ list }) => list.column(bad('z')), 'buffer.column()', '"z"'],
    [({ commands, e }) => commands.set(e, Position, bad({ z: 1 })), 'commands.set()', '"z"'],
  ],
  INVALID_VALUE: [
    [({ world, e }) => world.set(e, Position, bad({ x: 5, y: '1' })), 'Position.y', 'a number', '"1"'],
    [() => Health({ points: 1.5 }), 'Health.points', 'whole', '1.5'],
    [() => Team({ id: 256 }), 'Team.id', '0 to 255', '256'],
    [() => Parent(bad({ entity: null })), 'Parent.entity', 'NO_ENTITY', 'null'],
    [() => component('C', { mood: enumOf('a', 'b') })(bad({ mood: 'c' })), 'C.mood', '"a", "b"', '"c"'],
    [({ world, e }) => world.lookup(Health).points.set(e, Number.NaN), 'lookup(Health).points.set()', 'NaN'],
    [({ list }) => list.set(0, { cell: bad(-1) }), 'buffer.set()', 'Neighbors.cell', '-1'],
    [({ index }) => index.get(bad('1')), 'index.get()', 'Health.points'],
  ],
  WRONG_KIND: [
    [({ world }) => world.query(bad(prefab(Position))), 'world.query()', 'a prefab', 'its components'],
    [({ world, e }) => world.add(e, bad(prefab(Position))), 'world.add()', 'a prefab'],
    [({ world }) => world.spawn(Position, bad(Score)), 'world.spawn()', 'Score', 'setSingleton'],
    [({ world, e }) => world.get(e, bad(Neighbors)), 'world.get()', 'Neighbors', 'world.buffer'],
    [({ world, e }) => world.tryGet(e, bad(Enemy)), 'world.tryGet()', 'Enemy', 'world.has'],
    [({ world, e }) => world.buffer(e, bad(Position)), 'world.buffer()', 'Position', 'world.get'],
    [({ world }) => world.query(bad(Hit)), 'world.query()', 'Hit', 'world.reader'],
    [({ world }) => world.emit(bad(Score)), 'world.emit()', 'Score'],
    [({ world }) => world.hasSingleton(bad(Position)), 'world.hasSingleton()', 'Position'],
    [({ all }) => all.where(bad(Position({ x: 1 }))), 'query.where()', 'Position'],
    [({ commands, e }) => commands.push(e, bad(Position), {}), 'commands.push()', 'Position'],
    [() => group({ name: 'g', only: bad(Position) }), 'group("g")', 'only', 'Position'],
  ],
  READ_ONLY: [
    [({ all }) => all.each((position) => Object.assign(position, { x: 7 })), 'Position.x', 'mut(Position)'],
    [({ world }) => world.query(Neighbors).each((list) => (list as Scene['list']).clear()), 'mut(Neighbors)'],
    [() => mut(bad(Team)), 'mut(Team)', 'commands'],
    [() => mut(Parent), 'mut(Parent)', 'commands'],
    [({ world }) => world.spawn(Children), 'world.spawn()', 'Children', 'Parent'],
    [({ world, child }) => world.add(child, Children), 'world.add()', 'Children'],
    [({ world, e }) => world.add(e, Children([])), 'world.add()', 'Children'],
    [({ world, e }) => world.remove(e, Children), 'world.remove()', 'Children'],
    [({ world, e }) => world.buffer(e, Children).clear(), 'buffer.clear()', 'Children'],
    [({ all }) => all.removeAll(Children), 'query.removeAll()', 'Children'],
    [({ commands, e }) => commands.push(e, Children, {}), 'commands.push()', 'Children'],
  ],
  OUT_OF_RANGE: [
    [({ list }) => list.get(1), 'buffer.get()', 'Neighbors of Enemy#1', 'length is 1'],
    [({ list }) => list.set(-1, {}), 'buffer.set()', '-1'],
    [({ list }) => list.removeAt(0.5), 'buffer.removeAt()', '0.5'],
    [({ world }) => world.query(Neighbors).eachChunk((lists) => lists.at(1)), 'at()', 'count'],
  ],
  STRUCTURAL_CHANGE: [
    [during(({ world, e }) => world.destroy(e)), 'world.destroy(Enemy#1)', 'commands.destroy'],
    [during(({ world }) => world.spawn(Position)), 'world.spawn()', 'commands.spawn'],
    [during(({ world }) => world.spawnMany(2)), 'world.spawnMany()', 'commands.spawn'],
    [during(({ world, e }) => world.add(e, Frozen)), 'world.add(Enemy#1)', 'commands.add'],
    [during(({ world, e }) => world.remove(e, Enemy)), 'commands.remove'],
    [during(({ world, e }) => world.set(e, Team, { id: 1 })), 'commands.set'],
    [during(({ world, child }) => world.set(child, Parent, { entity: child })), 'commands.set'],
    [during(({ world, e }) => world.disable(e)), 'commands.disable'],
    [during(({ all }) => all.addAll(Frozen)), 'query.addAll()', 'after the iteration'],
    [during(({ all }) => all.destroyAll()), 'query.destroyAll()'],
    [during(({ world }) => world.restore(new World().snapshot())), 'world.restore()'],
    [during(({ world }) => world.compact()), 'world.compact()'],
    [during(({ world }) => world.update(1)), 'world.update()'],
    [during(({ world }) => world.runGroup(FixedStep)), 'world.runGroup()'],
    [during(({ world }) => world.dispose()), 'world.dispose()'],
    [during(({ world }) => world.setAllocator(bad({ allocate: update, free: update }))), 'after the iteration'],
  ],
  HIERARCHY_CYCLE: [
    [({ world, e }) => world.add(e, Parent({ entity: e })), 'world.add()', 'Enemy#1'],
    [({ world, e, child }) => world.add(e, Parent({ entity: child })), '#2', 'Enemy#1', 'Remove'],
    [({ all, child }) => all.addAll(Parent({ entity: child })), 'query.addAll()'],
  ],
  NOT_SINGLE: [
    [({ all }) => all.single(), 'query(Position).single()', '2 entities'],
    [({ all }) => all.with(Frozen).single(), 'Position, Frozen', '0 entities'],
  ],
  DUPLICATE_NAME: [
    [({ world }) => world.spawn(Health, tag('Position')), 'world.spawn()', '"Position"', 'rename'],
    [({ world }) => world.setSingleton(singleton('Enemy', {})), '"Enemy"'],
    [({ world }) => world.emit(event('Hit')), '"Hit"'],
    [({ world }) => world.addSystems(idle), 'world.addSystems()', '"idle"'],
    [({ world }) => world.addSystems(system({ name: 'idle', update })), '"idle"', 'Rename'],
    [({ world }) => world.use({ name: 'sound', install() {} }), 'world.use()', '"sound"'],
    [({ world }) => world.addState({ name: 'shoal:random', capture: () => ({}), restore() {} }), 'world.addState()'],
    [
      ({ world }) => {
        const other = new World()
        other.spawn(tag('Enemy'))
        world.restore(other.snapshot())
      },
      'world.restore()',
      '"Enemy"',
    ],
  ],
  UNKNOWN_SYSTEM: [[({ world }) => world.disableSystem(stranger), 'world.disableSystem()', '"stranger"', 'Add it']],
  INVALID_DT: [[({ world }) => world.runGroup(FixedStep, -1), 'world.runGroup()', '-1']],
  REENTRANT: [
    [
      ({ world }) => world.addSystems(system({ name: 's', update: () => world.update(1) })).update(0),
      '"s"',
      'runGroup',
    ],
    [
      ({ world }) => world.addSystems(system({ name: 's', update: () => world.runGroup(idle.group) })).update(0),
      '"Simulation"',
    ],
  ],
  LIMIT: [
    [({ world }) => world.spawnMany(2 ** 24), 'world.spawnMany()', '16777215'],
    [({ list }) => list.resize(2 ** 26 + 1), 'Neighbors', '67108864'],
    [() => new Array(257).fill(0).reduce((inner) => children(inner), Enemy), 'children()', '256', 'Parent'],
  ],
  INVALID_ARGUMENT: [
    [({ world }) => world.spawn(bad([Position, Frozen])), 'world.spawn()', 'an array', 'one by one'],
    [({ world, e }) => Reflect.apply(world.add, world, [e, Position, { x: 5 }]), 'world.add()', 'Position({ x: 1 })'],
    [({ world, e }) => Reflect.apply(world.remove, world, [e, Position, Health]), 'world.remove()', 'once for each'],
    [({ commands, e }) => Reflect.apply(commands.add, commands, [e, Position, { x: 5 }]), 'commands.add()'],
    [({ commands, e }) => Reflect.apply(commands.remove, commands, [e, Position, Health]), 'commands.remove()'],
    [({ world }) => Reflect.apply(world.use, world, [transform2d(), transform2d()]), 'world.use()', 'not 2'],
    [() => system({ name: 'late', async update() {} }), 'system("late")', 'update is async'],
    [() => system({ name: 'late', async setup() {}, update }), 'system("late")', 'setup is async'],
    [() => component('', {}), 'component()', 'name'],
    [() => component('C', bad()), 'component("C")', 'fields'],
    [() => buffer('B', bad({ x: 0 })), 'buffer("B")', '"x"', 'f32'],
    [() => component('C', bad({ x: object })), '"x"', 'object()'],
    [() => shared('S', { x: object() }), 'shared("S")', '"x"'],
    [() => tag('T', bad({ oneframe: true })), 'oneFrame', '"oneframe"'],
    [() => u8(300), 'u8()', '300'],
    [() => f32(bad()), 'f32()', 'undefined'],
    [() => enumOf('a', 'a'), 'enumOf()', 'different'],
    [() => object(bad({ codec: {} })), 'object()', 'codec.encode'],
    [() => Position(bad(4)), 'Position()', 'an object', '4'],
    [() => Neighbors(bad({})), 'Neighbors()', 'an array'],
    [() => prefab(bad()), 'prefab()', 'undefined'],
    [() => disabled(bad([Position])), 'an array'],
    [() => optional(bad()), 'optional()', 'undefined'],
    [() => new World(bad({ sead: 1 })), 'new World()', 'seed', '"sead"'],
    [() => new World({ seed: Number.NaN }), 'seed', 'NaN'],
    [() => new World({ fixedDt: 0 }), 'fixedDt', '0'],
    [() => new World({ maxCatchUp: -1 }), 'maxCatchUp', '-1'],
    [() => system(bad({ name: 's' })), 'system("s")', 'update'],
    [() => system(bad({ name: 's', update, group: 'FixedStep' })), 'system("s")', 'a group'],
    [() => system({ name: 's', update, after: [bad()] }), 'after', 'undefined'],
    [() => system({ name: 's', update, before: bad(idle) }), 'before', 'an array'],
    [() => system({ name: 's', update, order: bad(1) }), 'order', "'first'"],
    [() => system({ name: 's', update, requires: bad(Enemy) }), 'requires', 'an array'],
    [() => group({ name: 'g', fixedDt: 0 }), 'group("g")', 'fixedDt'],
    [() => randomFromIndex(bad()), 'randomFromIndex()', 'undefined'],
    [() => worldOf(bad({})), 'worldOf()', 'a query'],
    [() => indexBy(bad(), Health, 'points'), 'indexBy()', 'a World'],
    [() => propagateTransforms(bad()), 'propagateTransforms()', 'a World'],
    [({ world }) => onTeleport(world, bad()), 'onTeleport()', 'a function'],
    [({ world }) => world.spawn(Position, bad({ x: 1 })), 'world.spawn()', 'a definition'],
    [({ world }) => world.spawnMany(bad(Position)), 'world.spawnMany()', 'count'],
    [({ world }) => world.destroy(bad()), 'world.destroy()', 'handle', 'undefined'],
    [({ world }) => world.describe(bad()), 'world.describe()', 'handle'],
    [({ world, e }) => world.get(bad(Position), bad(e)), 'world.get()'],
    [({ world, e }) => world.add(e, bad({ x: 1 })), 'world.add()', 'a definition'],
    [({ world, e }) => world.remove(e, bad(Position({ x: 1 }))), 'world.remove()', 'Position itself'],
    [({ world, e }) => world.set(e, bad(Position({ x: 2 })), bad()), 'world.set()', 'Position itself'],
    [({ world, e }) => world.has(e, bad()), 'world.has()', 'undefined'],
    [({ world, e }) => world.disable(e, undefined), 'world.disable()', 'undefined'],
    [({ world }) => world.query(bad([Position])), 'world.query()', 'an array'],
    [({ world }) => world.onAdd(Enemy, bad()), 'world.onAdd()', 'a function'],
    [({ world }) => world.use(bad(update)), 'world.use()', 'a plug-in'],
    [({ world }) => world.addSystems(bad([idle])), 'world.addSystems()', 'a system'],
    [({ world }) => world.addSystems(system({ name: 's', when: () => bad(true), update })), '"s"', 'when()', 'a query'],
    [({ world }) => world.removeSystems(bad('idle')), 'world.removeSystems()', 'a system'],
    [({ world }) => world.runGroup(bad(idle)), 'world.runGroup()', 'a group'],
    [({ world }) => world.runGroup(FixedStep, 1, bad(5)), 'world.runGroup()', 'time'],
    [({ world }) => world.restore(bad({})), 'world.restore()', 'world.snapshot()'],
    [({ world }) => world.snapshot(bad({})), 'world.snapshot()', 'an earlier snapshot'],
    [({ world }) => world.addState(bad({ name: 'x' })), 'world.addState()', 'capture'],
    [({ world }) => world.setAllocator(bad({})), 'world.setAllocator()', 'allocate'],
    [({ world }) => world.setAllocator({ allocate: (Type) => new Type(1), free() {} }), 'allocate()', 'of length 8'],
    [({ world }) => world.remapColumns(bad()), 'world.remapColumns()', 'a function'],
    [({ world }) => world.random.int(1, 1), 'random.int()', 'max'],
    [({ world }) => world.random.range(Number.NaN, 1), 'random.range()', 'min', 'NaN'],
    [({ world }) => world.random.pick([]), 'random.pick()', 'length'],
    [({ all }) => all.each(bad()), 'query.each()', 'a function'],
    [({ all }) => all.any(), 'query.any()', 'at least 1'],
    [({ all }) => all.without(bad(mut(Health))), 'query.without()', 'a definition'],
    [({ list }) => list.resize(-1), 'buffer.resize()', '-1'],
    [({ hits }) => hits.each(bad()), 'reader.each()', 'a function'],
    [({ world }) => world.spawn(bad(f32)), 'world.spawn()', 'not the field type f32'],
    [({ commands }) => commands.spawn(bad()), 'commands.spawn()', 'undefined'],
    [({ commands }) => commands.add(bad(), Frozen), 'commands.add()', 'handle'],
    [({ commands }) => commands.destroy(bad({})), 'commands.destroy()', 'handle'],
  ],
}

describe.each(Object.keys(MISUSES))('%s', (code) => {
  for (const [call, ...says] of MISUSES[code]) {
    test(`says ${says.join(' … ')}, and changes nothing`, () => {
      const scene = setUp()
      const hash = scene.world.hash()
      const error = refusalOf(() => call(scene))
      const pattern = says.map((words) => words.replace(/[().]/g, '\\$&')).join('.*')
      expect([error.code, error.message]).toEqual([code, expect.stringMatching(pattern)])
      scene.commands.playback()
      expect(scene.world.hash()).toBe(hash)
      expect(scene.world.isAlive(scene.world.spawn(Position))).toBe(true)
    })
  }
})

test('a structural change names the system that iterates, and the stack shows the code', () => {
  const { world, e, all } = setUp()
  world.addSystems(system({ name: 'hits', update: () => all.each(() => world.destroy(e)) }))
  const error = refusalOf(() => world.update(0))
  expect(error.message).toContain('world.destroy(Enemy#1) was called while system "hits" iterates a query')
  expect(error.stack).toMatch(/^ShoalError \[STRUCTURAL_CHANGE\]: /)
  expect(new ShoalError('MINE', 'text')).toBeInstanceOf(Error)
})

test.each([{ list: [1, 2] }, { flag: true }, undefined])('state that captures %j is refused', (data) => {
  const world = new World()
  world.addState({ name: 'mine', capture: () => bad(data), restore() {} })
  for (const call of [() => world.hash(), () => world.snapshot()]) expect(refusalOf(call).message).toContain('"mine"')
})

test('a disposed reader or index says so', () => {
  const { hits, index } = setUp()
  hits.dispose()
  index.dispose()
  expect([codeOf(() => hits.each(update)), codeOf(() => index.has(1))]).toEqual(['DISPOSED', 'DISPOSED'])
})

test('a disposed world is empty to questions, and refuses all else', () => {
  const { world, e, all, list, index, hits, commands } = setUp()
  const snapshot = world.snapshot()
  const { x } = world.lookup(Position)
  world.emit(Hit)
  world.dispose()
  expect([world.isAlive(e), world.has(e, Position), world.has(e, Frozen), world.destroy(e)]).not.toContain(true)
  expect([all.toArray(), hits.isEmpty, world.tryGet(e, Position)]).toEqual([[], true, undefined])
  const calls = [
    () => world.spawn(Position),
    () => world.spawnMany(1),
    () => world.get(e, Position),
    () => world.add(e, Frozen),
    () => world.query(Position),
    () => world.setSingleton(Score),
    () => world.getSingleton(Score),
    () => world.emit(Hit),
    () => world.reader(Hit),
    () => world.removals(Position),
    () => world.onAdd(Position, update),
    () => world.onRemove(Position, update),
    () => world.use({ name: 'late', install() {} }),
    () => world.addSystems(stranger),
    () => world.addState({ name: 'late', capture: () => ({}), restore() {} }),
    () => world.update(0),
    () => world.runGroup(FixedStep),
    () => world.snapshot(),
    () => world.restore(snapshot),
    () => world.hash(),
    () => world.compact(),
    () => x.get(e),
    () => list.length,
    () => index.get(1),
    () => all.destroyAll(),
    () => commands.spawn(Position),
  ]
  expect(calls.map(codeOf)).toEqual(calls.map(() => 'DISPOSED'))
})
