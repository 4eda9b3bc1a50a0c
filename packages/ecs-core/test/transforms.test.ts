import { children, disabled, type Entity, FixedStep, mut, Parent, prefab, system, World } from '@shoaljs/ecs-core'
import {
  Interpolated,
  LocalTransform,
  onTeleport,
  propagateTransforms,
  Transform,
  teleport,
  transform2d,
} from '@shoaljs/ecs-core/transform2d'
import { expect, test } from 'vitest'
import { Enemy } from './game.ts'

function poseOf(world: World, entity: Entity): number[] {
  return Object.values(world.get(entity, Transform)).map((value) => Math.round(value * 1000) / 1000 + 0)
}

const drift = system({
  name: 'drift',
  group: FixedStep,
  setup: (world) => world.query(mut(Transform)).without(Parent),
  update: (_, roots) => roots.each((pose) => pose.x++),
})

test("a child gets a Transform: its own pose, scaled, turned and moved by its parent's", () => {
  const world = new World().use(transform2d())
  const gun = LocalTransform({ x: 1, y: 1, rotation: 0.25, scaleX: 5 })
  const ship = world.spawn(Transform({ x: 10, y: 20, rotation: Math.PI / 2, scaleX: 2, scaleY: 3 }), children(gun))
  world.update(0)
  expect(poseOf(world, world.children(ship)[0])).toEqual([7, 22, 1.821, 10, 3])
})

test('under a mirrored parent, a chain of children is the mirror image', () => {
  const arm = children(prefab(LocalTransform({ x: 1, rotation: 0.5 }), children(LocalTransform({ x: 2 }))))
  const world = new World()
  const roots = [1, -1].map((scaleX) => world.spawn(Transform({ scaleX }), arm))
  propagateTransforms(world)
  expect(roots.map((root) => poseOf(world, world.children(world.children(root)[0])[0]).slice(0, 2))).toEqual([
    [2.755, 0.959],
    [-2.755, 0.959],
  ])
})

test('a deep chain is placed in one pass, in whatever order its rows lie', () => {
  const world = new World()
  const chain = world.spawnMany(20_000, Transform({ x: 5 }), LocalTransform({ x: 1 }))
  for (let i = 1; i < chain.length; i++) world.add(chain[i], Parent({ entity: chain[i - 1] }))
  for (const entity of chain.toReversed()) if (world.random.next() < 0.5) world.add(entity, Enemy)
  propagateTransforms(world)
  expect(chain.findIndex((entity, i) => world.get(entity, Transform).x !== 5 + i)).toBe(-1)
})

test('a child without LocalTransform is left alone, and a parent without Transform is at the origin', () => {
  const world = new World()
  const [free] = world.children(world.spawn(Transform({ x: 9 }), children(Transform({ x: 1 }))))
  const [placed] = world.children(world.spawn(children(LocalTransform({ x: 2 }))))
  propagateTransforms(world)
  expect([poseOf(world, free)[0], poseOf(world, placed)]).toEqual([1, [2, 0, 0, 1, 1]])
})

test('a child at rest wakes no change filter', () => {
  const world = new World().use(transform2d())
  const root = world.spawn(Transform({ rotation: 1 }), children(LocalTransform({ x: 0.1 })))
  const moved = world.query().changed(Transform)
  world.update(1 / 60)
  moved.toArray()
  world.update(1 / 60)
  expect(moved.toArray()).toEqual([])
  world.set(root, Transform, { x: 1 })
  world.update(0)
  expect(moved.count).toBe(2)
})

test('a child that stays at NaN is at rest too', () => {
  const world = new World().use(transform2d())
  const root = world.spawn(Transform({ x: Number.NaN }), children(LocalTransform))
  const moved = world.query().changed(Transform)
  world.update(0)
  moved.toArray()
  world.update(0)
  expect(moved.toArray()).toEqual([])
  world.set(root, Transform, { x: 1 })
  world.update(0)
  expect(moved.count).toBe(2)
})

test('Interpolated holds the pose at the start of the latest step', () => {
  const world = new World().addSystems(drift)
  world.use(transform2d()).use(transform2d())
  const root = world.spawn(Transform, Interpolated, children(prefab(LocalTransform({ x: 10 }), Interpolated)))
  const [child] = world.children(root)
  world.update(0)
  expect(world.get(root, Interpolated).ready).toBe(false)
  world.update(3 / 60)
  expect([root, child].map((entity) => [world.get(entity, Interpolated).x, poseOf(world, entity)[0]])).toEqual([
    [2, 3],
    [12, 13],
  ])
})

test('a child that is off is not placed, and does not slide when it is back', () => {
  const world = new World().use(transform2d()).addSystems(drift)
  const [child] = world.children(world.spawn(Transform, children(disabled(LocalTransform, Interpolated))))
  world.update(3 / 60)
  expect(poseOf(world, child)[0]).toBe(0)
  world.enable(child)
  world.update(0)
  expect([poseOf(world, child)[0], world.get(child, Interpolated).ready]).toEqual([3, false])
})

test('a teleport stops the blending of an entity and its children, and tells listeners', () => {
  const world = new World().use(transform2d())
  const root = world.spawn(Transform({ y: 1 }), Interpolated, children(prefab(LocalTransform, Interpolated)))
  const family = [root, ...world.children(root)]
  const told: Entity[] = []
  const stop = onTeleport(world, (entity) => told.push(entity))
  world.update(1 / 60)
  teleport(world, root, { x: 50 })
  world.update(0)
  for (const entity of family) {
    expect([...poseOf(world, entity).slice(0, 2), world.get(entity, Interpolated).ready]).toEqual([50, 1, false])
  }
  stop()
  teleport(world, root, { x: 0 })
  expect(told).toEqual(family)
})
