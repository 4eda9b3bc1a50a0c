import {
  bool,
  buffer,
  component,
  entityRef,
  enumOf,
  event,
  f32,
  f64,
  i8,
  i32,
  object,
  prefab,
  shared,
  singleton,
  string,
  system,
  tag,
  u8,
  World,
} from '@shoaljs/ecs-core'
import { load, save, withMigrations } from '@shoaljs/ecs-core/save'
import { loadScene, prefabRef, unloadScene } from '@shoaljs/ecs-core/scene'
import { describe, expect, test } from 'vitest'
import { refusal } from './save-sample.ts'

/** A file with an entity for each part. They get the handles 1, 2, and so on. */
function fileOf(...parts) {
  const world = new World()
  for (const part of parts) world.spawn(part)
  return save(world)
}

function open(bytes, types, drop = []) {
  const world = new World()
  return { world, ...load(world, bytes, { types, drop }) }
}

const valueAs = (bytes, type, drop) => open(bytes, [type], drop).world.get(1, type)

function errorOf(bytes, types, drop = []) {
  const world = new World()
  world.spawn(tag('Resident'))
  return refusal(world, () => load(world, bytes, { types, drop }))
}

const mismatch = (words) => ({ code: 'SAVE_MISMATCH', message: expect.stringContaining(words) })
const same = { encode: (value) => value, decode: (value) => value }

describe('without migrations', () => {
  const bytes = fileOf(component('P', { x: f32, y: f32, z: f32 })({ x: 1, y: 2, z: 3 }))

  test('fields that were reordered or added match by name', () => {
    const P = component('P', { z: f32, label: string('new'), y: f32, w: i8(-4), x: f32 })
    expect(valueAs(bytes, P)).toEqual({ x: 1, y: 2, z: 3, label: 'new', w: -4 })
  })

  test('a field that was removed is an error that names it, unless it is dropped', () => {
    const P = component('P', { y: f32, x: f32 })
    expect(errorOf(bytes, [P])).toMatchObject(mismatch('{ drop: ["P.z"] }'))
    for (const drop of [['P.z', 'Absent'], 'unknown']) {
      const { world, dropped } = open(bytes, [P], drop)
      expect([world.get(1, P), dropped]).toEqual([{ x: 1, y: 2 }, ['P.z']])
    }
  })

  test('one error names every unknown component, singleton, event and state; dropping them keeps the entities', () => {
    const [Kept, Gone] = [component('Kept', { n: u8 }), buffer('Gone', { n: u8 })]
    const source = new World()
    const entities = [source.spawn(Kept({ n: 1 }), Gone([{}])), source.spawn(Kept({ n: 2 })), source.spawn(Gone)]
    source.setSingleton(singleton('Rules', {}))
    source.emit(event('Boom'))
    source.addState({ name: 'weather', capture: () => ({}), restore() {} })
    const names = ['weather', 'Gone', 'Rules', 'Boom']
    expect(errorOf(save(source), [Kept])).toMatchObject(mismatch(JSON.stringify(names)))
    expect(errorOf(save(source), [Kept], names.slice(1))).toMatchObject(mismatch('["weather"]'))
    const { world, dropped } = open(save(source), [Kept], names)
    expect([dropped, entities.map((entity) => world.tryGet(entity, Kept)?.n)]).toEqual([names, [1, 2, undefined]])
    expect(world.query().count).toBe(3)
  })

  const retyped = (from, value, to) => [fileOf(component('C', { v: from })({ v: value })), component('C', { v: to })]

  test.each([
    [u8, 200, f32, 200],
    [f64, -128, i8, -128],
    [f64, 0.1, f32, Math.fround(0.1)],
    [f64, -Infinity, f32, -Infinity],
    [f32, -0, f64, -0],
    [bool, true, i32, 1],
    [u8, 1, bool, true],
    [enumOf('a', 'b', 'c'), 'b', enumOf('new', 'c', 'b'), 'b'],
    [enumOf('a', 'unused'), 'a', enumOf('a'), 'a'],
    [enumOf('a', 'b'), 'b', string, 'b'],
    [string, 'b', enumOf('a', 'b'), 'b'],
  ])('a field whose type changed converts when its values fit (%#)', (from, value, to, expected) => {
    expect(valueAs(...retyped(from, value, to))).toEqual({ v: expected })
  })

  test.each([
    [i32, 256, u8],
    [f32, 1.5, i32],
    [f32, Number.NaN, i32],
    [i32, 2 ** 24 + 1, f32],
    [f64, 1e39, f32],
    [u8, 2, bool],
    [enumOf('a', 'b'), 'b', enumOf('a', 'c')],
    [string, '1', f32],
    [u8, 1, entityRef],
    [entityRef, 1, f64],
    [u8, 1, object({ codec: same })],
  ])('and is otherwise an error that names it, unless it is dropped by name (%#)', (from, value, to) => {
    const [bytes, C] = retyped(from, value, to)
    expect(errorOf(bytes, [C], 'unknown')).toMatchObject(mismatch('C.v'))
    expect(valueAs(bytes, C, ['C.v'])).toEqual({ v: to.default })
  })

  test('a saved object is not lost in silence to a field that has become transient', () => {
    const [bytes, C] = retyped(object({ codec: same }), 1, object({ transient: true }))
    expect(errorOf(bytes, [C])).toMatchObject(mismatch('C.v'))
  })

  test('a tag, a component and a shared component can become each other, and nothing else', () => {
    const [Plain, Shared] = [component('T', { id: u8(9) }), shared('T', { id: u8(9) })]
    const ids = [1, 2, 1, 3, 2]
    for (const [From, To] of [
      [Plain, Shared],
      [Shared, Plain],
    ]) {
      const Mark = component('Mark', { at: u8 })
      const { world } = open(fileOf(...ids.map((id, at) => prefab(From({ id }), Mark({ at })))), [To, Mark])
      expect(ids.map((_, at) => [world.get(at + 1, To).id, world.get(at + 1, Mark).at])).toEqual(
        ids.map((id, at) => [id, at]),
      )
      expect(valueAs(fileOf(tag('T')), To)).toEqual({ id: 9 })
    }
    expect(open(fileOf(Plain), [tag('T')], ['T.id']).dropped).toEqual(['T.id'])
    expect(errorOf(fileOf(Plain), [buffer('T', { id: u8 })])).toMatchObject(mismatch('now a buffer'))
  })
})

describe('migrations', () => {
  const steps = [
    { formerName: 'Life', rename: { points: 'hp' } },
    { convert: ({ hp, bonus }) => ({ hp: hp * 10, max: hp * 10 + bonus }), drop: ['bonus'] },
  ]
  const first = component('Life', { points: u8, bonus: u8, owner: string })
  const second = withMigrations(component('Health', { hp: u8, bonus: u8, owner: string }), steps[0])
  const third = withMigrations(component('Health', { hp: f32, max: f32, owner: string }), ...steps)

  test('run from the version in the file, each once', () => {
    const files = [
      fileOf(first({ points: 50, bonus: 1, owner: 'me' })),
      fileOf(second({ hp: 50, bonus: 1, owner: 'me' })),
      fileOf(third({ hp: 500, max: 501, owner: 'me' })),
    ]
    for (const bytes of [...files, save(open(files[0], [third]).world)]) {
      expect(valueAs(bytes, third)).toEqual({ hp: 500, max: 501, owner: 'me' })
    }
  })

  test('a file from a later version is refused', () => {
    expect(errorOf(fileOf(third), [second])).toMatchObject({ code: 'SAVE_VERSION' })
  })

  test('reach buffers, shared values, singletons, events and prefabs in fields', () => {
    const define = (wrap, n) =>
      [buffer, shared, singleton, event, component].map((kind) => wrap(kind(kind.name, { [n]: u8(8) })))
    const Nest = component('Nest', { young: prefabRef })
    const source = new World()
    {
      const [List, Group, Single, Sent, Plain] = define((type) => type, 'old')
      source.spawn(
        List([{ old: 2 }, { old: 4 }]),
        Group({ old: 6 }),
        Nest({ young: prefab(Plain({}), List([{ old: 10 }])) }),
      )
      source.spawn(List, Group({ old: 7 }), Nest)
      source.setSingleton(Single, { old: 12 })
      source.emit(Sent, { old: 14 })
    }
    const types = define(
      (type) => withMigrations(type, { rename: { old: 'n' }, convert: ({ n }) => ({ n: n >> 1 }) }),
      'n',
    )
    const [List, Group, Single, Sent, Plain] = types
    const { world } = open(save(source), [...types, Nest])
    const young = world.spawn(world.get(1, Nest).young)
    const seen = [
      ...world.buffer(1, List),
      world.get(young, Plain),
      ...world.buffer(young, List),
      world.getSingleton(Single),
    ]
    world.reader(Sent).each((sent) => seen.push(sent))
    expect(seen.map(({ n }) => n)).toEqual([1, 2, 4, 5, 6, 7])
    expect(world.query().where(Group({ n: 3 })).count).toBe(2)
  })

  test.each([component, shared])(
    'see what the layers of a prefab come to, and it overrides no more than before',
    (kind) => {
      const Nest = component('Nest', { young: prefabRef })
      const fields = { w: u8(1), h: u8(1), depth: u8(4), hue: u8 }
      const Old = kind('Size', fields)
      const bytes = fileOf(Nest({ young: prefab(prefab(Old({ w: 2, h: 9 })), Old, Old({ h: 3 })) }))
      const Size = withMigrations(kind('Size', { ...fields, volume: u8 }), {
        convert: ({ w, h, depth }) => ({ w: w * 10, volume: w * h * depth }),
      })
      const { world } = open(bytes, [Size, Nest])
      const young = world.spawn(Size({ hue: 7 }), world.get(1, Nest).young)
      expect(world.get(young, Size)).toEqual({ w: 20, h: 3, depth: 4, hue: 7, volume: 24 })
    },
  )

  test('still see a field that the load drops, which goes by its name in the file', () => {
    const bytes = fileOf(component('Life', { hearts: u8, halves: u8 })({ hearts: 3, halves: 1 }))
    const convert = ({ hearts, halves }) => ({ hp: hearts * 2 + halves, halves: 0 })
    const Health = withMigrations(component('Health', { hp: f32 }), { formerName: 'Life', convert })
    expect(errorOf(bytes, [Health])).toMatchObject(mismatch('{ drop: ["Life.hearts","Life.halves"] }'))
    for (const drop of [['Life.hearts', 'Life.halves'], 'unknown']) {
      const { world, dropped } = open(bytes, [Health], drop)
      expect([world.get(1, Health), dropped]).toEqual([{ hp: 7 }, ['Life.hearts', 'Life.halves']])
    }
  })

  test('may rename a field to the name of one that the load drops', () => {
    const bytes = fileOf(component('C', { a: u8, b: u8 })({ a: 1, b: 2 }))
    const C = withMigrations(component('C', { b: u8 }), { rename: { a: 'b' } })
    expect([valueAs(bytes, C, ['C.b']), valueAs(bytes, C, ['C.a'])]).toEqual([{ b: 1 }, { b: 2 }])
  })

  test.each([
    ['renamed', ['Blow (new)', 'Alight', 'Soaked', 'Ghost']],
    ['swapped', ['Hit', 'Wet', 'Burning', 'Gone, for good?']],
  ])('leave readers and change filters of what is %s where they were', (_, names) => {
    const formerNames = ['Hit', 'Burning', 'Wet', 'Gone, for good?']
    const gameOf = (name) => {
      const define = (kind, k) =>
        withMigrations(kind(name[k]), ...(name === names ? [{ formerName: formerNames[k] }] : []))
      const [Hit, Burning, Wet, Gone] = [event, tag, tag, tag].map(define)
      const seen = []
      const watch = system({
        name: 'watch',
        setup: (world) => [world.reader(Hit), world.removals(Gone), world.query().changed(Gone, Wet).added(Burning)],
        update(_, sources) {
          for (const [k, source] of sources.entries()) source.each((item) => seen.push([k, item]))
        },
      })
      const hit = system({ name: 'hit', update: ({ world }) => world.emit(Hit) })
      return { world: new World().addSystems(watch, hit), seen, parts: [Burning, Wet], Gone }
    }
    const old = gameOf(formerNames)
    old.world.spawn(...old.parts)
    const gone = old.world.spawn(old.Gone)
    old.world.update(0)
    const fresh = old.world.spawn(...old.parts)
    old.world.destroy(gone)

    const { world, seen } = gameOf(names)
    load(world, save(old.world))
    world.update(0)
    expect(seen).toEqual([
      [0, {}],
      [1, gone],
      [2, fresh],
    ])
  })

  test('leave a renamed singleton with the scene that brought it', () => {
    const old = new World()
    const scene = loadScene(old, '{ "version": 1, "singletons": { "Rules": {} } }', { types: [singleton('Rules', {})] })
    const Laws = withMigrations(singleton('Laws', {}), { formerName: 'Rules' })
    const { world } = open(save(old), [Laws])
    expect(world.hasSingleton(Laws)).toBe(true)
    unloadScene(world, scene)
    expect(world.hasSingleton(Laws)).toBe(false)
  })

  test('see names, booleans and the data of objects, and may change only some rows', () => {
    const Old = component('C', { mood: enumOf('calm', 'mad'), on: bool, list: object({ codec: same }) })
    const codec = { encode: (set) => [...set], decode: (list) => new Set(list) }
    const C = withMigrations(
      component('C', { mood: enumOf('angry', 'calm'), on: bool, list: object({ codec }), n: u8(5) }),
      {
        convert: ({ mood, on, list }) =>
          mood === 'mad' && on === true ? { mood: 'angry', list: [...list, 2], n: 1 } : {},
      },
    )
    const { world } = open(fileOf(Old({ list: [0] }), Old({ mood: 'mad', on: true, list: [1] }), Old), [C])
    expect([1, 2, 3].map((entity) => world.get(entity, C))).toEqual([
      { mood: 'calm', on: false, list: new Set([0]), n: 5 },
      { mood: 'angry', on: true, list: new Set([1, 2]), n: 1 },
      { mood: 'calm', on: false, list: null, n: 5 },
    ])
  })

  test('may swap the names of fields and of definitions', () => {
    const fields = { x: u8, y: u8 }
    const bytes = fileOf(prefab(component('A', fields)({ x: 1, y: 2 }), component('B', fields)({ x: 3 })))
    const B = withMigrations(component('B', fields), { formerName: 'A', rename: { x: 'y', y: 'x' } })
    const A = withMigrations(component('A', fields), { formerName: 'B' })
    const { world } = open(bytes, [A, B])
    expect([world.get(1, A).x, world.get(1, B)]).toEqual([3, { x: 2, y: 1 }])
  })

  test('a name that was given up can be used again at a higher version', () => {
    const bytes = fileOf(first)
    expect(errorOf(bytes, [third, tag('Life')])).toMatchObject(mismatch('could be Health or Life'))
    const Life = withMigrations(tag('Life'), {})
    expect(open(bytes, [Life, third]).world.componentsOf(1)).toEqual([third])
    expect(open(fileOf(Life), [Life, third]).world.componentsOf(1)).toEqual([Life])
  })

  test('that throw, return rubbish or lose a field leave the world untouched', () => {
    const bytes = fileOf(component('C', { a: u8, b: u8 }))
    const through = (step) => errorOf(bytes, [withMigrations(component('C', { a: u8, b: u8 }), step)])
    expect(through({ convert: (old) => old.c.d }).message).toContain('the migration of C from version 1 threw')
    for (const convert of [() => {}, async () => ({})]) expect(through({ convert }).code).toBe('MIGRATION_FAILED')
    expect(through({ convert: () => ({ a: 256 }) })).toMatchObject(mismatch('C.a has 256'))
    expect(through({ convert: () => ({ typo: 1 }) })).toMatchObject(mismatch('no field "typo"'))
    expect(through({ rename: { a: 'b' } })).toMatchObject(mismatch('C.a and C.b'))
  })

  test('are checked when they are given', () => {
    for (const step of [
      { renamed: {} },
      { rename: ['a'] },
      { drop: 'a' },
      { convert: 1 },
      { formerName: '' },
      () => {},
    ]) {
      expect(() => withMigrations(tag('T'), step)).toThrow('withMigrations()')
    }
    expect(() => withMigrations(second, {})).toThrow('already')
    expect(() => withMigrations(first({}))).toThrow('a definition')
  })
})
