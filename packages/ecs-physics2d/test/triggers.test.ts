import { type Entity, FixedStep, group, Parent, Simulation, system, tag, World } from '@shoaljs/ecs-core'
import { LocalTransform, Transform } from '@shoaljs/ecs-core/transform2d'
import { describe, expect, test } from 'vitest'
import { Collider, physics2d, physicsStep, triggers, Velocity } from '../src/index.ts'
import { at, Bullet, Enemy, listen, makeWorld, refusal, step } from './scene.ts'

function overlapping(world: World) {
  return { enemy: world.spawn(Enemy, at(0), Collider), bullet: world.spawn(Bullet, at(0.5), Collider) }
}

function entered(world: World): number {
  const hits = triggers(world)
  let count = 0
  step(world)
  hits.entered(() => count++)
  hits.dispose()
  return count
}

describe('a pair', () => {
  test('enters, stays and exits, in the order that was asked for', () => {
    const world = makeWorld()
    const heard = listen(world)
    const enemy = world.spawn(Enemy, at(0), Collider)
    const bullet = world.spawn(Bullet, at(-2), Collider, Velocity({ x: 0.75 }))
    const story = Array.from({ length: 5 }, () => {
      step(world)
      return heard()
    })
    expect(story).toEqual([[], [['enter', bullet, enemy]], [['stay', bullet, enemy]], [['exit', bullet, enemy]], []])
  })

  test.each([
    [1, 2, 2, 1, 1],
    [1, 2, 2, 4, 0],
    [1, 4, 2, 1, 0],
    [0x80000000, 1, 1, 0x80000000, 1],
  ])('of layer %i, mask %i and layer %i, mask %i triggers %i times', (layer, mask, otherLayer, otherMask, times) => {
    const world = makeWorld()
    world.spawn(at(0), Collider({ layer, mask }))
    world.spawn(at(0), Collider({ layer: otherLayer, mask: otherMask }))
    expect(entered(world)).toBe(times)
  })

  test('that only touches does not trigger', () => {
    const world = makeWorld()
    world.spawn(at(0), Collider)
    world.spawn(at(1), Collider)
    world.spawn(at(2), Collider({ shape: 'box' }))
    world.spawn(at(3), Collider({ shape: 'box' }))
    expect(entered(world)).toBe(0)
  })

  test('is given once for one component, and each way that fits for two', () => {
    const world = makeWorld()
    const a = world.spawn(Bullet, Enemy, at(0), Collider)
    const b = world.spawn(Bullet, Enemy, at(0), Collider)
    const same = triggers(world, Enemy, Enemy)
    const heard = listen(world)
    step(world)
    const pairs: Entity[][] = []
    same.entered((p, q) => pairs.push([p, q]))
    expect(pairs).toEqual([[a, b]])
    expect(heard()).toEqual([
      ['enter', a, b],
      ['enter', b, a],
    ])
  })

  test('enters when a side gains the component during an overlap', () => {
    const world = makeWorld()
    const heard = listen(world)
    const { bullet, enemy } = overlapping(world)
    world.remove(enemy, Enemy)
    step(world)
    world.add(enemy, Enemy)
    step(world)
    expect(heard()).toEqual([['enter', bullet, enemy]])
  })

  test.each<[string, (world: World, entity: Entity) => void]>([
    ['is destroyed', (world, entity) => world.destroy(entity)],
    ['is destroyed in bulk', (world) => world.query(Enemy).destroyAll()],
    ['loses its collider', (world, entity) => world.remove(entity, Collider)],
    ['loses its transform', (world, entity) => world.remove(entity, Transform)],
    ['loses the component asked for', (world, entity) => world.remove(entity, Enemy)],
    ['is disabled', (world, entity) => world.disable(entity)],
    ['has its collider disabled', (world, entity) => world.disable(entity, Collider)],
    ['has the component asked for disabled', (world, entity) => world.disable(entity, Enemy)],
    ['changes its mask', (world, entity) => world.set(entity, Collider, { mask: 0 })],
    ['moves to NaN', (world, entity) => world.set(entity, Transform, { x: Number.NaN })],
  ])('exits exactly once when a side %s', (_, end) => {
    const world = makeWorld()
    const heard = listen(world)
    const { bullet, enemy } = overlapping(world)
    step(world)
    end(world, enemy)
    step(world, 3)
    expect(heard()).toEqual([
      ['enter', bullet, enemy],
      ['exit', bullet, enemy],
    ])
  })

  test('is not mistaken for the one whose slot it took', () => {
    const world = makeWorld()
    const heard = listen(world)
    const { bullet, enemy } = overlapping(world)
    step(world)
    heard()
    world.destroy(enemy)
    const heir = world.spawn(Enemy, at(0), Collider)
    step(world)
    expect(heard()).toEqual([
      ['enter', bullet, heir],
      ['exit', bullet, enemy],
    ])
  })

  test("with a child's collider triggers in the step that moves the parent", () => {
    const world = makeWorld()
    const heard = listen(world)
    const parent = world.spawn(at(0), Velocity({ x: 10, angular: Math.PI / 2 }))
    const blade = world.spawn(Bullet, Transform, LocalTransform({ x: 3 }), Parent({ entity: parent }), Collider)
    const enemy = world.spawn(Enemy, at(10, 3), Collider)
    step(world)
    expect(heard()).toEqual([['enter', blade, enemy]])
  })
})

describe('a collider that is out of all bounds', () => {
  const wild = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 3.4e38, -1e30, 2 ** 32, 1e9]

  test.each([2, 100])('hits nothing by its position, among %i ordinary ones', (count) => {
    for (const value of wild) {
      for (const shape of ['circle', 'box'] as const) {
        const world = makeWorld()
        for (let i = 0; i < count; i++) world.spawn(at((i >> 1) * 3), Collider)
        world.spawn(at(value), Collider({ shape }))
        world.spawn(at(0, value), Collider({ shape }))
        expect(entered(world)).toBe(count / 2)
      }
    }
  })

  test.each([Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, -1])(
    'hits nothing with size %d',
    (size) => {
      const world = makeWorld()
      overlapping(world)
      world.spawn(at(0), Collider({ radius: size }))
      world.spawn(at(0), Collider({ shape: 'box', width: size }))
      world.spawn(Transform({ scaleY: Math.abs(size) === 1 ? Number.NaN : size }), Collider)
      world.spawn(Transform({ rotation: size * Number.POSITIVE_INFINITY }), Collider({ shape: 'box' }))
      expect(entered(world)).toBe(1)
    },
  )

  test('hits exactly what it covers if it is merely enormous', () => {
    const world = makeWorld()
    overlapping(world)
    world.spawn(at(3e30), Collider({ radius: 1e30, layer: 2, mask: 1 }))
    world.spawn(at(0), Collider({ radius: 1e30, layer: 2, mask: 1 }))
    world.spawn(at(0, 5), Collider({ shape: 'box', width: 1e37, layer: 2, mask: 1 }))
    expect(entered(world)).toBe(3)
  })
})

describe('a listener', () => {
  test('hears every enter and exit once, before physics, after it, and in frames of 0 to 3 steps', () => {
    const world = makeWorld()
    const listeners = [listen(world, 'before', 'a'), listen(world, 'after', 'b'), listen(world, Simulation, 'c')]
    const bullet = world.spawn(Bullet, at(0), Collider, Velocity({ x: 2 }))
    const enemies = Array.from({ length: 8 }, (_, i) => world.spawn(Enemy, at(2 + i * 2), Collider))
    for (const dt of [0.25, 3, 0.25, 0.25, 1, 3, 0.125, 2, 3]) world.update(dt)
    for (const heard of listeners.map((take) => take())) {
      for (const kind of ['enter', 'exit']) {
        expect(heard.filter((event) => event[0] === kind)).toEqual(enemies.map((enemy) => [kind, bullet, enemy]))
      }
    }
  })

  test('gets the true order from each(), when a pair parts and meets again between two reads', () => {
    const world = makeWorld()
    const hits = triggers(world, Bullet, Enemy)
    const { bullet } = overlapping(world)
    for (const x of [0, 5, 0, 0, 5, 0]) {
      world.set(bullet, Transform, { x })
      step(world)
    }
    const story: boolean[] = []
    hits.each((_a, _b, entered) => story.push(entered))
    expect(story).toEqual([true, false, true, false, true])
    expect(hits.isEmpty).toBe(true)
  })

  test('may change the world, step it, read itself or throw in a callback, and loses nothing', () => {
    const world = makeWorld()
    const hits = triggers(world, Bullet, Enemy)
    world.spawn(Bullet, at(0), Collider)
    const enemies = Array.from({ length: 5 }, () => world.spawn(Enemy, at(0), Collider))
    const seen: Entity[] = []
    const read = () =>
      hits.entered((_, enemy) => {
        const turn = seen.push(enemy)
        world.destroy(enemy)
        if (turn === 1) step(world)
        if (turn === 2) throw new Error('ouch')
        if (turn === 3) read()
      })
    step(world)
    expect(read).toThrow('ouch')
    read()
    step(world)
    const left: Entity[] = []
    hits.exited((_, enemy) => left.push(enemy))
    expect(seen).toEqual(enemies)
    expect(left).toEqual(enemies)
  })

  test('does not hear a dead entity stay', () => {
    const world = makeWorld()
    const hits = triggers(world, Bullet, Enemy)
    const { bullet } = overlapping(world)
    world.spawn(Enemy, at(0), Collider)
    step(world, 2)
    let calls = 0
    hits.staying(() => {
      calls++
      world.destroy(bullet)
    })
    expect(calls).toBe(1)
  })

  test('wakes a reactive system only for what that system reads', () => {
    const world = makeWorld()
    let runs = 0
    world.addSystems(
      system({
        name: 'react',
        group: FixedStep,
        after: [physicsStep],
        setup: (world) => triggers(world, Bullet, Enemy),
        when: (hits) => hits,
        update: (_, hits) => hits.entered(() => {}) ?? void runs++,
      }),
    )
    step(world, 2)
    const { bullet } = overlapping(world)
    step(world, 3)
    world.destroy(bullet)
    step(world, 3)
    expect(runs).toBe(1)
  })

  test('that stands idle keeps a bounded backlog, counts the loss, and still gets one exit for each enter', () => {
    const world = makeWorld()
    const hits = triggers(world, Bullet, Enemy)
    const bullet = world.spawn(Bullet, at(0), Collider)
    world.spawnMany(500, Enemy, at(0), Collider)
    const open = new Set<Entity>()
    let events = 0
    const read = () =>
      hits.each((_, enemy, entered) => {
        events++
        if (open.has(enemy) === entered) throw new Error('an enter or an exit came twice')
        if (entered) open.add(enemy)
        else open.delete(enemy)
      })
    for (let i = 0; i < 400; i++) {
      world.set(bullet, Transform, { x: (i % 2) * 5 })
      step(world)
      if (i === 0) read()
    }
    read()
    expect(open.size).toBe(0)
    expect(events).toBeLessThan(70_000)
    expect(events + hits.missed).toBe(400 * 500)
  })

  test('is one of any number', () => {
    const world = makeWorld()
    const tags = Array.from({ length: 40 }, (_, i) => tag(`Kind${i}`))
    const listeners = tags.map((kind) => triggers(world, kind, Enemy))
    const entities = tags.map((kind) => world.spawn(kind, at(0), Collider))
    world.spawn(Enemy, at(0), Collider)
    step(world)
    const heard = listeners.map((hits) => {
      const firsts: Entity[] = []
      hits.entered((a) => firsts.push(a))
      return firsts
    })
    expect(heard).toEqual(entities.map((entity) => [entity]))
  })
})

describe('the plug-in', () => {
  test('runs in a group of your own, as often as that runs, and systems still order around it', () => {
    const Predicted = group({ name: 'Predicted', parent: Simulation, fixedDt: 1, manual: true })
    const world = new World()
    const seen: number[] = []
    world.addSystems(
      system({
        name: 'after',
        group: Predicted,
        after: [physicsStep],
        update: () => void seen.push(world.get(mover, Transform).x),
      }),
    )
    world.use(physics2d({ group: Predicted }))
    const mover = world.spawn(at(0), Velocity({ x: 1 }))
    world.update(0.1)
    for (let i = 0; i < 3; i++) world.runGroup(Predicted, 1)
    expect(seen).toEqual([1, 2, 3])
  })

  test('names the culprit of each misuse', () => {
    const world = makeWorld()
    const hits = triggers(world)
    expect(refusal(() => triggers(new World()))).toMatch(/^NO_PHYSICS triggers\(\).*world\.use\(physics2d\(\)\)/)
    expect(refusal(() => triggers(world, Bullet, Collider({}) as never))).toMatch(/^INVALID_ARGUMENT.*second/)
    expect(refusal(() => hits.entered(3 as never))).toMatch(/^INVALID_ARGUMENT triggers\.entered.*function/)
    expect(refusal(() => physics2d({ cellSize: -1 }))).toMatch(/^INVALID_ARGUMENT.*cellSize.*-1/)
    expect(refusal(() => physics2d({ iterations: 0 }))).toMatch(/^INVALID_ARGUMENT.*iterations.*0/)
    expect(refusal(() => physics2d({ only: 'Bullet' as never }))).toMatch(/^INVALID_ARGUMENT.*only/)
    expect(refusal(() => physics2d({ cellsize: 1 } as never))).toMatch(/^INVALID_ARGUMENT.*cellSize.*"cellsize"/)
    hits.dispose()
    expect(refusal(() => hits.exited(() => {}))).toMatch(/^DISPOSED triggers\.exited/)
  })
})
