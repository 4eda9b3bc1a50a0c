import {
  Cleanup,
  FixedStep,
  group,
  Initialization,
  Presentation,
  type Reader,
  Simulation,
  type SystemOptions,
  system,
  World,
} from '@shoaljs/ecs-core'
import { beforeEach, describe, expect, test } from 'vitest'
import { Enemy, Frozen, Hit, Position, Score } from './game.ts'
import { codeOf, refusalOf } from './refusal.ts'

let log: unknown[] = []
beforeEach(() => {
  log = []
})

const logging = (name: string, options: Partial<SystemOptions<unknown>> = {}) =>
  system({ name, update: () => void log.push(name), ...options })

function boom(): never {
  throw new Error('boom')
}

describe('order', () => {
  test('a frame runs its five groups in order, and ties keep the order of registration', () => {
    const groups = [Cleanup, Presentation, Simulation, FixedStep, Initialization]
    const systems = groups.map((each) => logging(each.name, { group: each }))
    new World().addSystems(logging('z'), ...systems, logging('a')).update(2 / 60)
    expect(log.join(' ')).toBe('Initialization FixedStep FixedStep z Simulation a Presentation Cleanup')
  })

  test('before, after, first and last hold, also for systems that are added later', () => {
    const [move, absent] = [logging('move'), logging('absent')]
    const aim = logging('aim', { before: [move, absent] })
    const world = new World().addSystems(logging('end', { order: 'last' }), logging('hit', { after: [move] }), move)
    world.addSystems(aim, logging('begin', { order: 'first' }), logging('next', { order: 'first' })).update(0)
    expect(log.join(' ')).toBe('begin next aim move hit end')
  })

  test('a constraint between groups orders the groups', () => {
    const [a, b] = [group({ name: 'a' }), group({ name: 'b' })]
    const inA = logging('in a', { group: group({ name: 'deep', parent: a }) })
    new World()
      .addSystems(logging('loose', { after: [a] }), inA, logging('in b', { group: b, before: [inA] }))
      .update(0)
    expect(log).toEqual(['in b', 'in a', 'loose'])
  })

  test('a cycle names its systems, and adds none of them', () => {
    const a = logging('a', { setup: () => log.push('setup') })
    const b = logging('b', { after: [a] })
    const world = new World()
    const error = refusalOf(() => world.addSystems(a, b, logging('c', { after: [b], before: [a] }), logging('d')))
    expect(error.code).toBe('ORDER')
    for (const pair of ['"a" before "b"', '"b" before "c"', '"c" before "a"']) expect(error.message).toContain(pair)
    world.update(0)
    expect(log).toEqual([])
  })

  test.each([
    [{}, { order: 'first' }],
    [{ order: 'last' }, {}],
    [{ group: Presentation }, { group: FixedStep }],
  ] as const)('a system with %j cannot run before one with %j', (early, late) => {
    const first = logging('early', early)
    const error = refusalOf(() => new World().addSystems(first, logging('late', { ...late, after: [first] })))
    expect([error.code, error.message]).toEqual(['ORDER', expect.stringContaining('"early" before "late"')])
  })
})

describe('time', () => {
  const clock = (name: string, within = Simulation) =>
    logging(name, { group: within, update: ({ dt, time }) => void log.push([dt, time.tick, time.elapsed, time.alpha]) })

  test('a step sees its own time, and the frame how far it has got to the next', () => {
    new World({ fixedDt: 0.125 }).addSystems(clock('step', FixedStep), clock('frame')).update(0.3125)
    expect(log).toEqual([
      [0.125, 1, 0.125, 1],
      [0.125, 2, 0.25, 1],
      [0.3125, 2, 0.3125, 0.5],
    ])
  })

  test.each([30, 50, 60, 75, 144, 240])('a minute at %i frames a second has 3,600 steps', (rate) => {
    const world = new World()
    for (let frame = 0; frame < 60 * rate; frame++) world.update(1 / rate)
    expect(world.time.tick).toBe(3600)
  })

  test('nested groups run at any rate', () => {
    const at = (name: string, parent: typeof FixedStep, fixedDt: number) =>
      logging(name, { group: group({ name, parent, fixedDt }) })
    const world = new World().addSystems(
      at('slow', FixedStep, 0.1),
      at('fast', FixedStep, 1 / 240),
      at('ui', Simulation, 0.5),
    )
    for (let frame = 0; frame < 30; frame++) world.update(1 / 30)
    expect(['slow', 'fast', 'ui'].map((name) => log.filter((each) => each === name).length)).toEqual([10, 240, 2])
  })

  test.each([Number.NaN, -1, Number.POSITIVE_INFINITY, undefined, '1'])('a dt of %s is refused', (dt) => {
    const world = new World().addSystems(clock('frame'))
    expect(codeOf(() => world.update(dt as number))).toBe('INVALID_DT')
    world.update(1 / 60)
    expect(log).toEqual([[1 / 60, 1, 1 / 60, 0]])
  })

  test('after ten hidden minutes, catching up is bounded and nothing is still owed', () => {
    const world = new World().addSystems(logging('own', { group: group({ name: 'own', fixedDt: 0.05 }) }))
    world.update(600)
    expect([world.time.tick, log.length]).toEqual([15, 5])
    world.update(1 / 60)
    expect([world.time.tick, log.length]).toEqual([16, 5])
    const patient = new World({ maxCatchUp: 2 })
    patient.update(600)
    expect(patient.time.tick).toBe(120)
  })

  test('a manual group runs only through runGroup, which also takes single steps', () => {
    const replay = group({ name: 'replay', manual: true })
    const update = () => void log.push([world.isRunning(replay), world.currentSystem?.name])
    const world = new World().addSystems(logging('again', { group: replay, update }), clock('step', FixedStep))
    world.update(0)
    world.runGroup(replay)
    world.runGroup(FixedStep)
    expect(log).toEqual([
      [true, 'again'],
      [1 / 60, 1, 1 / 60, 1],
    ])
    expect([world.isRunning(replay), world.currentSystem]).toEqual([false, undefined])
  })
})

describe('life', () => {
  test('a system is skipped while what it requires is missing, or while it is off', () => {
    const needy = logging('needy', { requires: [Enemy, Score] })
    const world = new World().addSystems(needy)
    const runs = [
      () => world.spawn(Enemy),
      () => world.setSingleton(Score),
      () => world.disableSystem(needy),
      () => world.enableSystem(needy),
      () => world.query(Enemy).destroyAll(),
    ].map((action) => {
      action()
      world.update(0)
      return log.splice(0).length
    })
    expect(runs).toEqual([0, 1, 0, 1, 0])
  })

  test('a system that throws is named, its commands are kept, and the next frame runs', () => {
    let fails = true
    const fragile = logging('fragile', {
      group: FixedStep,
      update({ world, commands }) {
        commands.spawn(Enemy)
        if (fails) world.query().each(boom)
      },
    })
    const world = new World().addSystems(fragile, logging('later'))
    world.spawn()
    const error = refusalOf(() => world.update(1 / 60))
    expect(error).toMatchObject({ code: 'SYSTEM_FAILED', message: 'System "fragile" threw: boom' })
    expect(error.cause).toEqual(new Error('boom'))
    fails = false
    world.update(1 / 60)
    expect([log, world.query(Enemy).count, world.time.tick]).toEqual([['later'], 2, 2])
  })

  test('each world has its own state of a system, which teardown is given', () => {
    const counter = system({
      name: 'counter',
      setup: () => ({ runs: 0 }),
      update: (_, state) => void state.runs++,
      teardown: (_, state) => void log.push(state.runs),
    })
    const [a, b] = [new World().addSystems(counter), new World().addSystems(counter)]
    a.update(0)
    a.removeSystems(counter).update(0)
    b.dispose()
    expect(log).toEqual([1, 0])
  })

  test('if a setup throws, those that were set up are torn down and none is added', () => {
    const world = new World()
    const good = logging('good', { teardown: () => void log.push('down') })
    expect(codeOf(() => world.addSystems(good, logging('bad', { setup: boom })))).toBe('SYSTEM_FAILED')
    world.update(0)
    expect(log).toEqual(['down'])
  })

  test('systems may add and remove systems, and dispose of the world, in the middle of a frame', () => {
    const victim = logging('victim')
    const swap = logging('swap', {
      update: ({ world }) => void world.removeSystems(victim, swap).addSystems(quit, last),
    })
    const quit = logging('quit', { update: ({ world }) => world.dispose() })
    const last = logging('last')
    const world = new World().addSystems(swap, victim, logging('steady'))
    world.update(0)
    world.update(0)
    expect([log, codeOf(() => world.update(0))]).toEqual([['steady', 'steady'], 'DISPOSED'])
  })

  test('dispose ends systems and then plug-ins, newest first, even if some throw', () => {
    const plugin = (name: string) => ({ name, install: () => () => void log.push(name) })
    const setup = (world: World) => {
      world.currentSystem?.onTeardown(boom)
      world.currentSystem?.onTeardown(() => log.push('callback'))
    }
    const world = new World().use(plugin('old')).use(plugin('new'))
    world.addSystems(logging('a', { teardown: () => void log.push('a') }), logging('b', { setup, teardown: boom }))
    expect(codeOf(() => world.dispose())).toBe('SYSTEM_FAILED')
    world.dispose()
    expect(log).toEqual(['callback', 'a', 'new', 'old'])
  })

  test("a plug-in's readers outlast the system whose setup installed it", () => {
    const readers: Reader<unknown>[] = []
    const plugin = { name: 'sound', install: (world: World) => void readers.push(world.reader(Hit)) }
    const installer = logging('installer', { setup: (world) => world.use(plugin) })
    new World().addSystems(installer).removeSystems(installer).emit(Hit)
    expect(readers[0].isEmpty).toBe(false)
  })
})

describe('groups for part of the world', () => {
  test("only confines the queries and requires of a group's systems, but not unrestricted ones or observers", () => {
    const near = group({ name: 'near', parent: group({ name: 'outer', only: Enemy }) })
    const counting = system({
      name: 'counting',
      group: near,
      requires: [Position],
      setup: (world) => world.query(Position),
      update({ world }, early) {
        log.push(early.count, world.query().changed(Position).count, early.unrestricted().count)
        log.push(early.with(Enemy).unrestricted().count)
        world.spawn(Frozen)
      },
    })
    const world = new World().addSystems(counting)
    world.onAdd(Frozen, () => log.push(world.query(Position).count))
    world.spawnMany(2, Position)
    world.update(0)
    world.spawn(Position, Enemy)
    world.update(0)
    expect([near.only, ...log]).toEqual([Enemy, 1, 1, 3, 1, 3])
  })

  test("a time given to runGroup reaches nested groups, and leaves the world's alone", () => {
    const inner = group({ name: 'inner', parent: FixedStep })
    const world = new World().addSystems(logging('a', { group: inner, update: ({ time }) => void log.push(time.tick) }))
    world.runGroup(FixedStep, undefined, { tick: 40, elapsed: 1, alpha: 1 })
    world.runGroup(FixedStep)
    expect([log, world.time.tick]).toEqual([[40, 1], 1])
  })
})
