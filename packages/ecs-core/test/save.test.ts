import {
  buffer,
  children,
  component,
  entityRef,
  enumOf,
  f32,
  f64,
  indexBy,
  mut,
  Name,
  object,
  Parent,
  prefab,
  string,
  tag,
  u8,
  World,
} from '@shoaljs/ecs-core'
import { load, save } from '@shoaljs/ecs-core/save'
import { prefabRef } from '@shoaljs/ecs-core/scene'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  Bag,
  Boss,
  emptyWorld,
  Hit,
  Numbers,
  Path,
  Reward,
  refusal,
  Score,
  sampleWorld,
  Team,
  types,
  Unit,
} from './save-sample.ts'

function reloaded(world, options = { types }) {
  const copy = new World()
  load(copy, save(world), options)
  return copy
}

describe('a loaded world', () => {
  test('has the hash of the saved one, and saves to the same bytes', () => {
    const { world } = sampleWorld()
    const copy = emptyWorld().world
    expect(load(copy, save(world), { types })).toEqual({ dropped: [] })
    expect(copy.hash()).toBe(world.hash())
    expect(save(copy)).toEqual(save(world))
  })

  test('has the same future: unread events, changes, removals, handles, random numbers and time', () => {
    const [saved, copy] = [sampleWorld(), emptyWorld()]
    load(copy.world, save(saved.world), { types })
    const future = ({ world, log, weather }) => {
      world.update(0.01)
      return [log, world.spawnMany(4, Unit), world.random.next(), { ...world.time }, weather, world.hash()]
    }
    expect(future(copy)).toEqual(future(saved))
    expect(copy.log.map((line) => line.split(' ')[0])).toEqual(['hit', 'changed', 'gone', 'gone'])
  })

  test('replaces all that the world held, drops waiting commands and calls no observer', () => {
    const { world, root } = sampleWorld()
    const { world: used } = emptyWorld()
    const Extra = buffer('Extra', { n: u8 })
    used.spawnMany(100, Extra([{ n: 1 }]), Team({ id: 9 }))
    const commands = used.createCommands()
    for (let i = 0; i < 20; i++) commands.spawn(Boss)
    let calls = 0
    used.onAdd(Unit, () => calls++)
    used.onRemove(Extra, () => calls++)
    const byName = indexBy(used, Name, 'value')
    load(used, save(world), { types })
    commands.playback()
    expect([used.hash(), calls]).toEqual([world.hash(), 0])
    expect(byName.get(world.get(root, Name).value)).toEqual([root])
  })

  test('resolves references that point forwards, saved after removals', () => {
    const Link = component('Link', { to: entityRef })
    const world = new World()
    const all = world.spawnMany(50, Link)
    for (let i = 0; i < 49; i++) world.set(all[i], Link, { to: all[i + 1] })
    for (let i = 0; i < 50; i += 7) world.destroy(all[i])
    const late = world.spawn(Name({ value: 'late' }))
    world.set(all[1], Link, { to: late })
    const copy = reloaded(world, { types: [Link] })
    expect(copy.get(copy.get(all[1], Link).to, Name).value).toBe('late')
    expect(copy.get(copy.get(all[2], Link).to, Link).to).toBe(all[4])
    copy.spawnMany(20, Link)
    expect(copy.isAlive(copy.get(all[6], Link).to)).toBe(false)
  })

  test('keeps the last generation of a slot, and a retired slot stays retired', () => {
    const world = new World()
    for (const entity of world.spawnMany(2)) world.destroy(entity)
    // Reaching the last generation through the API would take minutes.
    for (const slot of [1, 2]) world.storage.slots.handles[slot] = -1 - (2 ** 53 - 2 ** 24 + slot)
    const [kept, retired] = world.spawnMany(2, Unit)
    world.set(kept, Unit, { target: retired })
    world.destroy(retired)
    const copy = reloaded(world)
    expect([copy.hash(), copy.get(kept, Unit).target]).toEqual([world.hash(), retired])
    expect(copy.spawn()).toBe(3)
  })

  test('keeps any string and any number, bit for bit', () => {
    const Cell = component('Cell', { text: string, wide: f64, narrow: f32 })
    const text = fc.array(fc.nat(0xffff), { maxLength: 90, size: 'max' }).map((units) => String.fromCharCode(...units))
    const cell = fc.record({ text: fc.oneof(text, fc.string()), wide: fc.double(), narrow: fc.float() })
    const property = fc.property(fc.array(cell), (drawn) => {
      const cells = [...drawn, ...drawn, { text: `${'é'.repeat(9000)}\udc00`, wide: -0, narrow: Number.NaN }]
      const world = new World()
      const entities = cells.map((values) => world.spawn(Cell(values)))
      const copy = reloaded(world, { types: [Cell] })
      expect(entities.map((entity) => copy.get(entity, Cell))).toEqual(cells)
    })
    fc.assert(property, { seed: 1, numRuns: 40 })
  })

  test('goes on as the original does after any operations', () => {
    const operate = (world, [kind, a, b]) => {
      const all = world.query().includeDisabled().toArray()
      const [one, other] = [all[a % all.length], all[b % all.length]]
      if (!one || kind === 0) world.spawnMany(1 + (a % 3), b % 2 ? Reward : Unit)
      else if (kind === 1) world.destroy(one)
      else if (kind === 2) world.add(one, Team({ id: b % 3 }))
      else if (kind === 3) world.add(one, Path(Array.from({ length: b % 40 }, (_, x) => ({ x, label: `${x % 3}` }))))
      else if (kind === 4) world.remove(one, [Path, Team, Unit, Parent][b % 4])
      else if (kind === 5) world[b % 2 ? 'enable' : 'disable'](one)
      else if (kind === 6) world.add(one, Unit({ target: other }))
      else if (kind === 7) world.spawn(Parent({ entity: one }))
      else if (kind === 8) world.emit(Hit, { target: one, damage: b })
      else if (kind === 9 && world.has(one, Path)) world.buffer(one, Path).push({ x: b })
      else world.update(b / 2000)
    }
    const operations = fc.array(fc.tuple(fc.nat(10), fc.nat(99), fc.nat(99)), { maxLength: 60, size: 'max' })
    const property = fc.property(operations, operations, (before, after) => {
      const [saved, copy] = [emptyWorld(), emptyWorld()]
      for (const operation of before) operate(saved.world, operation)
      load(copy.world, save(saved.world), { types })
      expect(copy.world.hash()).toBe(saved.world.hash())
      saved.log.length = 0
      for (const operation of after) for (const { world } of [saved, copy]) operate(world, operation)
      expect([copy.world.hash(), copy.log]).toEqual([saved.world.hash(), saved.log])
    })
    fc.assert(property, { seed: 2, numRuns: 60 })
  })

  test('is right for many entities, in about a byte each beside their values', () => {
    const world = new World()
    const entities = world.spawnMany(100_000, Transform({ x: 1 }))
    expect(save(world).length).toBeLessThan(100_000 * 21 + 400)
    for (let i = 0; i < 30_000; i++) world.destroy(world.random.pick(entities))
    world.spawnMany(10_000, Transform, Path([{ x: 1 }, { x: 2 }, { x: 3 }]))
    for (let i = 0; i < 12_000; i++) world.spawn(Name({ value: `n${i % 5000}` }))
    expect(reloaded(world).hash()).toBe(world.hash())
  })

  test('comes from an ArrayBuffer, or from a Buffer at any offset, and shares no memory with it', () => {
    const world = new World()
    world.spawnMany(3, Numbers({ b: 1 }))
    const bytes = save(world)
    for (const given of [bytes.slice().buffer, Buffer.concat([Buffer.alloc(3), bytes]).subarray(3)]) {
      const copy = new World()
      load(copy, given, { types })
      new Uint8Array(given.buffer ?? given, given.byteOffset, bytes.length).fill(0)
      expect(copy.hash()).toBe(world.hash())
    }
  })
})

describe('types', () => {
  test("may leave out core's definitions and those that the world has met", () => {
    const world = new World()
    world.spawn(Transform, Boss, Name, Parent({ entity: world.spawn() }))
    const copy = new World()
    copy.query(Boss)
    load(copy, save(world))
    expect(copy.hash()).toBe(world.hash())
  })

  test('may hold prefabs, which stand for their components, their children and the prefabs in their fields', () => {
    const Nest = component('Nest', { young: prefabRef })
    const Hive = prefab(Nest({ young: Reward }))
    const world = new World()
    world.spawn(Reward, Hive)
    expect(reloaded(world, { types: [Hive] }).hash()).toBe(world.hash())
  })

  test('are refused if two have one name, or one clashes with the world', () => {
    const world = new World()
    const bytes = save(world)
    expect(refusal(world, () => load(world, bytes, { types: [Boss, tag('Boss')] })).code).toBe('DUPLICATE_NAME')
    world.spawn(Boss)
    expect(refusal(world, () => load(world, bytes, { types: [tag('Boss')] })).code).toBe('DUPLICATE_NAME')
  })
})

describe('object fields', () => {
  const holding = (value, codec = { encode: (same) => same, decode: (same) => same }) => {
    const Holder = component('Holder', { value: object({ codec }) })
    const world = new World()
    return { world, Holder, entities: world.spawnMany(2, Holder({ value })) }
  }

  test('go through their codec, and transient ones come back as null', () => {
    const { world, root } = sampleWorld()
    const copy = emptyWorld().world
    load(copy, save(world), { types })
    expect(copy.get(root, Bag)).toEqual({ items: world.get(root, Bag).items, cache: null })
  })

  test('keep what JSON text would lose, and entities that shared an object still do', () => {
    const value = { list: [Number.NaN, -0, undefined, -1, 2 ** 53, '\ud800'], ...JSON.parse('{"__proto__":{"a":1}}') }
    const { world, Holder, entities } = holding(value)
    const copy = reloaded(world, { types: [Holder] })
    const [first, second] = entities.map((entity) => copy.get(entity, Holder).value)
    expect(Object.entries(first)).toEqual(Object.entries(value))
    expect(second).toBe(first)
    expect(first.a).toBeUndefined()
  })

  test('are an error without a codec, unless their component is omitted', () => {
    const View = component('View', { sprite: object() })
    const world = new World()
    const entities = [world.spawn(Unit({ mood: 'angry' }), View), world.spawn(Unit), world.spawn(View)]
    expect(refusal(world, () => save(world))).toMatchObject({
      code: 'UNSAVABLE',
      message: expect.stringContaining('View.sprite'),
    })
    const copy = new World()
    load(copy, save(world, { omit: [View] }), { types })
    expect(entities.map((entity) => copy.tryGet(entity, Unit)?.mood)).toEqual(['angry', 'calm', undefined])
    expect(copy.isAlive(entities[2])).toBe(true)
  })

  test('are an error when their codec gives what a file cannot hold, or throws', () => {
    const cycle = []
    cycle.push(cycle)
    for (const value of [new Map(), { at: new Date(0) }, [() => 1], 1n, cycle]) {
      const { world } = holding(value)
      const error = refusal(world, () => save(world))
      expect([error.code, error.message]).toEqual(['UNSAVABLE', expect.stringContaining('Holder.value')])
    }
    const broken = () => {
      throw new Error('no')
    }
    const { world } = holding(1, { encode: broken, decode: broken })
    expect(refusal(world, () => save(world)).code).toBe('CODEC_FAILED')
    expect(refusal(world, () => load(world, save(holding(1).world))).code).toBe('CODEC_FAILED')
  })

  test('hold prefabs, which still override only the fields that they name', () => {
    const world = new World()
    world.setSingleton(Score, { reward: Reward })
    const copy = reloaded(world)
    const [entity] = [copy, world].map((each) => each.spawn(Numbers({ a: 1, b: 2 }), each.getSingleton(Score).reward))
    expect(copy.get(entity, Numbers)).toMatchObject({ a: 7, b: 2 })
    expect(copy.hash()).toBe(world.hash())
  })
})

describe('misuse', () => {
  test('a raw write that no field can hold fails the save, not the load', () => {
    const Raw = component('Raw', { mood: enumOf('a', 'b'), target: entityRef, text: string })
    for (const [field, value] of Object.entries({ mood: 2, target: -1, text: 5 })) {
      const world = new World()
      world.spawn(Raw)
      world.query(mut(Raw)).eachChunk((raw) => raw[field].fill(value))
      expect(() => save(world)).toThrow(`Raw.${field} holds ${value}`)
    }
  })

  test('any raw value that reads as true is saved as true', () => {
    const world = new World()
    const entity = world.spawn(Unit)
    world.query(mut(Unit)).eachChunk((unit) => unit.armed.fill(4))
    expect(reloaded(world).get(entity, Unit).armed).toBe(true)
  })

  test('bad arguments, waiting commands and a running query are refused', () => {
    const world = new World()
    world.spawn(Unit)
    const bytes = save(world)
    const calls = [
      () => save({}),
      () => save(world, { omit: [Parent] }),
      () => save(world, { omit: Unit }),
      () => save(world, { types }),
      () => load(world, 'text'),
      () => load(world, bytes, types),
      () => load(world, bytes, { types: [undefined] }),
      () => load(world, bytes, { drop: true }),
      () => load(world, bytes, { drop: [Unit] }),
      () => load(world, bytes, { drop: ['Children'] }),
    ]
    for (const call of calls) expect(refusal(world, call).code).toBe('INVALID_ARGUMENT')
    expect(refusal(world, () => world.query(Unit).each(() => load(world, bytes))).code).toBe('STRUCTURAL_CHANGE')
    world.createCommands().spawn(Unit)
    expect(refusal(world, () => save(world)).code).toBe('PENDING_COMMANDS')
  })

  test('a plug-in that throws while restoring leaves the world, its names and its commands as they were', () => {
    const source = new World()
    source.addState({ name: 'fussy', capture: () => ({ n: 1 }), restore() {} })
    source.spawn(Reward)
    source.emit(Hit)
    const world = new World()
    const restore = (data) => data.n === 0 || data.missing.length
    world.addState({ name: 'fussy', capture: () => ({ n: 0 }), restore })
    const doomed = world.spawn(Name)
    const commands = world.createCommands()
    const promised = commands.spawn(Name)
    commands.destroy(doomed)
    expect(refusal(world, () => load(world, save(source), { types })).code).toBe('LOAD_FAILED')
    expect(commands.willDestroy(doomed)).toBe(true)
    commands.playback()
    expect([world.isAlive(promised), world.isAlive(doomed)]).toEqual([true, false])
    expect(world.children(world.spawn(tag('Boss'), children(Path)))).toHaveLength(1)
  })
})
