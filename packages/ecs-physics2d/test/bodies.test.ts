import { type Entity, Parent, tag, type World } from '@shoaljs/ecs-core'
import { LocalTransform, Transform } from '@shoaljs/ecs-core/transform2d'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Body, Collider, Swept, Velocity } from '../src/index.ts'
import { figureOf, gap } from './reference.ts'
import { at, Bullet, between, Enemy, listen, makeWorld, step } from './scene.ts'

const shapes = ['circle', 'box'] as const
const xOf = (world: World, entity: Entity) => world.get(entity, Transform).x

function wall(world: World, x: number, y: number, width: number, height: number, rotation = 0): Entity {
  return world.spawn(Transform({ x, y, rotation }), Collider({ shape: 'box', width, height }), Body({ static: true }))
}

function drive(world: World, entities: Entity[], velocity: { x?: number; y?: number }, count: number): void {
  for (let i = 0; i < count; i++) {
    for (const entity of entities) world.add(entity, Velocity(velocity))
    step(world)
  }
}

test.each(shapes)('two bodies of shape %s part in inverse proportion to their masses, and do not turn', (shape) => {
  const world = makeWorld()
  const heavy = world.spawn(at(0), Collider({ shape }), Body({ mass: 3 }))
  const light = world.spawn(at(0.6), Collider({ shape }), Body)
  step(world)
  expect(world.get(heavy, Transform)).toMatchObject({ x: expect.closeTo(-0.1, 2), y: 0, rotation: 0 })
  expect(world.get(light, Transform)).toMatchObject({ x: expect.closeTo(0.9, 2), y: 0, rotation: 0 })
})

test('colliders without a body, or whose layers do not meet, pass through', () => {
  const world = makeWorld()
  const entities = [
    world.spawn(at(0.25), Collider({ mask: 1 }), Body),
    world.spawn(at(0.25), Collider({ layer: 2 }), Body),
    world.spawn(at(0.25), Collider),
  ]
  step(world)
  expect(entities.map((entity) => xOf(world, entity))).toEqual([0.25, 0.25, 0.25])
})

test('a collision keeps momentum and does not bounce', () => {
  const world = makeWorld({}, 1 / 60)
  const entities = [
    world.spawn(at(0), Collider, Body({ mass: 3 }), Velocity({ x: 4 })),
    world.spawn(at(2), Collider, Body, Velocity),
  ]
  step(world, 60)
  expect(entities.map((entity) => world.get(entity, Velocity).x)).toEqual([3, 3])
})

test.each(shapes)('a wall stops a %s, which slides along its tiles without catching', (shape) => {
  const world = makeWorld({}, 1 / 60)
  const tiles = Array.from({ length: 12 }, (_, i) => wall(world, 11 - i, -1, 1, 1))
  const body = world.spawn(at(0, 0.5), Collider({ shape }), Body)
  drive(world, [body], { x: 5, y: -8 }, 120)
  expect(world.get(body, Transform)).toMatchObject({ x: expect.closeTo(10, 3), y: expect.closeTo(0, 2) })
  expect(world.get(body, Velocity)).toMatchObject({ x: 5, y: 0 })
  expect(tiles.map((tile) => world.get(tile, Transform).y)).toEqual(tiles.map(() => -1))
})

test('a body that rests against another stays in one trigger, and then stops changing', () => {
  const world = makeWorld({}, 1 / 60)
  const heard = listen(world)
  world.add(wall(world, 2, 0, 1, 9), Enemy)
  const body = world.spawn(Bullet, at(0), Collider, Body)
  drive(world, [body], { x: 5 }, 60)
  const x = xOf(world, body)
  step(world, 60)
  expect(heard().flatMap(([kind]) => (kind === 'stay' ? [] : kind))).toEqual(['enter'])
  expect(xOf(world, body)).toBe(x)
})

test('a static body with a velocity shoves others and is not slowed', () => {
  const world = makeWorld({}, 1 / 64)
  const piston = wall(world, 0, 0, 1, 4)
  world.add(piston, Velocity({ x: 4 }))
  const body = world.spawn(at(1.5), Collider, Body({ mass: 1000 }))
  step(world, 64)
  expect([xOf(world, piston), xOf(world, body)]).toEqual([4, expect.closeTo(5, 2)])
})

test('a heavy body is stopped by a light one that stands against a wall', () => {
  const world = makeWorld({}, 1 / 60)
  wall(world, 3.5, 0, 1, 9)
  const crate = world.spawn(at(2), Collider({ shape: 'box' }), Body)
  const tank = world.spawn(at(0), Collider({ shape: 'box' }), Body({ mass: 1000 }))
  drive(world, [tank], { x: 10 }, 120)
  expect([xOf(world, tank), xOf(world, crate)]).toEqual([expect.closeTo(1.5, 2), expect.closeTo(2.5, 2)])
})

test('a crowd cannot press anyone through a thin wall', () => {
  const world = makeWorld({}, 1 / 60)
  const { random } = world
  wall(world, 0, 0, 0.01, 200)
  wall(world, 0, 3, 200, 0.01)
  wall(world, 0, -3, 200, 0.01)
  const crowd = Array.from({ length: 150 }, () =>
    world.spawn(at(random.range(-30, -1), random.range(-2, 2)), Collider, Body({ mass: 10 ** random.range(0, 3) })),
  )
  drive(world, crowd, { x: 15 }, 200)
  for (const { x, y } of crowd.map((entity) => world.get(entity, Transform))) {
    expect(x).toBeLessThan(-0.49)
    expect(Math.abs(y)).toBeLessThan(2.51)
  }
})

test('a pile on one spot spreads out in all directions until nothing overlaps', () => {
  const world = makeWorld()
  const pile = Array.from({ length: 30 }, () => world.spawn(at(0), Collider, Body))
  step(world, 100)
  const figures = pile.map((entity) => figureOf(world, entity))
  expect(Math.min(...figures.flatMap((a, i) => figures.slice(0, i).map((b) => gap(a, b))))).toBeGreaterThan(-0.01)
  expect(Math.max(...figures.map(({ points }) => Math.hypot(...points[0])))).toBeLessThan(6)
})

test('a swept body never leaves a room of thin walls at any speed, and triggers nothing outside', () => {
  const speed = fc.record({ x: between(-500, 500), y: between(-500, 500) })
  const property = fc.property(fc.constantFrom(...shapes), between(0, 3), fc.array(speed), (shape, turn, speeds) => {
    const world = makeWorld()
    const heard = listen(world)
    const angles = [0, 1, 2, 3, 4].map((side) => turn + (side * 2 * Math.PI) / 5)
    for (const angle of angles) {
      wall(world, 5 * Math.cos(angle), 5 * Math.sin(angle), 0.01, 12, angle)
      world.spawn(Enemy, at(8 * Math.cos(angle), 8 * Math.sin(angle)), Collider({ radius: 2.9 }))
    }
    const body = world.spawn(Bullet, at(0), Collider({ shape }), Body, Swept)
    for (const velocity of speeds) {
      drive(world, [body], velocity, 2)
      const { x, y } = world.get(body, Transform)
      for (const angle of angles) expect(x * Math.cos(angle) + y * Math.sin(angle)).toBeLessThan(4.51)
    }
    expect(heard()).toEqual([])
  })
  fc.assert(property, { seed: 5, numRuns: 150 })
})

test('a swept body slides on along the wall that it meets', () => {
  const world = makeWorld()
  wall(world, 0, -1, 1000, 0.02)
  const body = world.spawn(at(0, 5), Collider, Body, Swept)
  drive(world, [body], { x: 50, y: -50 }, 2)
  expect(world.get(body, Transform)).toMatchObject({ x: 100, y: expect.closeTo(-0.49, 2) })
})

test('children follow a pushed parent in the same step, and their bodies push others but not their own family', () => {
  const world = makeWorld()
  wall(world, -1, 0, 1.5, 9)
  const parent = world.spawn(at(0), Collider, Body)
  const shield = world.spawn(Transform, LocalTransform({ x: 0.5 }), Parent({ entity: parent }), Collider, Body)
  const other = world.spawn(at(1.25), Collider, Body)
  step(world)
  expect([xOf(world, parent), xOf(world, shield)]).toEqual([expect.closeTo(0.25, 2), expect.closeTo(0.75, 2)])
  step(world)
  expect([xOf(world, parent), xOf(world, other)]).toEqual([expect.closeTo(0.25, 2), expect.closeTo(1.75, 2)])
})

test('with `only`, bodies without the tag stand like walls', () => {
  const Simulated = tag('Simulated')
  const world = makeWorld({ only: Simulated })
  const entities = [
    world.spawn(at(0), Collider, Body, Velocity({ x: 9 })),
    world.spawn(at(0.5), Collider, Body, Velocity, Simulated),
  ]
  step(world, 2)
  expect(entities.map((entity) => xOf(world, entity))).toEqual([0, expect.closeTo(1, 2)])
})

test('a body that is not finite disturbs no other', () => {
  const world = makeWorld()
  world.spawn(at(Number.NaN), Collider, Body)
  world.spawn(at(0), Collider({ radius: Number.POSITIVE_INFINITY }), Body)
  world.spawn(at(0), Collider, Body({ mass: Number.NaN }))
  const body = world.spawn(at(0.5), Collider, Body, Velocity)
  step(world, 2)
  expect(xOf(world, body)).toBeCloseTo(1, 2)
})

test('the outcome does not depend on the cell size or the order of rows', () => {
  const run = (cellSize: number | undefined, shuffle: boolean) => {
    const world = makeWorld({ cellSize }, 1 / 60)
    const { random } = world
    wall(world, 0, 0, 1, 6, 0.5)
    const bodies = Array.from({ length: 100 }, (_, i) =>
      world.spawn(
        at(random.range(-6, 6), random.range(-6, 6)),
        Collider({ shape: shapes[i % 2] }),
        Body({ mass: random.range(1, 5) }),
        Velocity({ x: random.range(-5, 5) }),
      ),
    )
    if (shuffle) for (const body of bodies) if (random.next() < 0.5) world.add(body, Enemy)
    step(world, 30)
    return bodies.map((body) => [world.get(body, Transform), world.get(body, Velocity)])
  }
  expect(run(5, true)).toEqual(run(undefined, false))
})
