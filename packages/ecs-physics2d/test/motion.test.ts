import { Parent, tag } from '@shoaljs/ecs-core'
import { LocalTransform, Transform } from '@shoaljs/ecs-core/transform2d'
import { expect, test } from 'vitest'
import { Velocity } from '../src/index.ts'
import { at, makeWorld, step } from './scene.ts'

test('velocity moves and turns an entity', () => {
  const world = makeWorld({}, 0.25)
  const entity = world.spawn(at(1, 1), Velocity({ x: 4, y: -2, angular: 1 }))
  step(world, 2)
  expect(world.get(entity, Transform)).toMatchObject({ x: 3, y: 0, rotation: 0.5 })
})

test.each([1, 30, 60, 144])('damped motion follows the same curve at %i steps a second', (rate) => {
  const world = makeWorld({}, 1 / rate)
  const dampings = [1e-12, 0.5, 3, 40, 1e9]
  const entities = dampings.map((damping) => world.spawn(at(0), Velocity({ x: 2, y: -2, angular: 2, damping })))
  step(world, rate)
  dampings.forEach((damping, i) => {
    const way = (-2 * Math.expm1(-damping)) / damping
    const speed = 2 * Math.exp(-damping)
    const near = (value: number) => expect.closeTo(value, 4)
    expect(world.get(entities[i], Transform)).toMatchObject({ x: near(way), y: near(-way), rotation: near(way) })
    expect(world.get(entities[i], Velocity)).toMatchObject({ x: near(speed), y: near(-speed), angular: near(speed) })
  })
})

test('damped motion comes to a full stop', () => {
  const world = makeWorld()
  const entities = [2, Number.POSITIVE_INFINITY].map((damping) => world.spawn(at(0), Velocity({ x: 2, damping })))
  step(world, 20)
  expect(entities.map((entity) => world.get(entity, Velocity).x)).toEqual([0, 0])
  expect(entities.map((entity) => world.get(entity, Transform).x)).toEqual([expect.closeTo(1, 5), 0])
})

test("a child's velocity moves it within its parent", () => {
  const world = makeWorld()
  const parent = world.spawn(Transform({ x: 10, scaleX: 2 }))
  const child = world.spawn(Transform, LocalTransform, Parent({ entity: parent }), Velocity({ x: 1 }))
  step(world, 2)
  expect(world.get(child, Transform).x).toBe(14)
})

test('with `only`, entities without the tag stand still', () => {
  const Simulated = tag('Simulated')
  const world = makeWorld({ only: Simulated })
  const entities = [world.spawn(at(0), Velocity({ x: 1 }), Simulated), world.spawn(at(0), Velocity({ x: 1 }))]
  step(world)
  expect(entities.map((entity) => world.get(entity, Transform).x)).toEqual([1, 0])
})
