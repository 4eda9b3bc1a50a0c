import { FixedStep, mut, Parent, system } from '@shoaljs/ecs-core'
import { LocalTransform, Transform, teleport } from '@shoaljs/ecs-core/transform2d'
import { expect, test } from 'vitest'
import { Collider, physicsStep, Swept, Velocity } from '../src/index.ts'
import { at, Bullet, Enemy, listen, makeWorld, step } from './scene.ts'

const thin = Collider({ shape: 'box', width: 0.01, height: 4 })
const small = Collider({ radius: 0.05 })

function range() {
  const world = makeWorld()
  const heard = listen(world)
  return { world, heard, wall: world.spawn(Enemy, at(0), thin) }
}

test('a fast collider that crosses thin ones enters them, the earliest first, and exits in the next step', () => {
  const world = makeWorld()
  const heard = listen(world)
  const [far, near, middle] = [70, 10, 40].map((x) => world.spawn(Enemy, at(x), thin))
  const bullet = world.spawn(Bullet, at(0), small, Swept, Velocity({ x: 100 }))
  world.spawn(Bullet, at(0), small, Velocity({ x: 100 }))
  step(world)
  expect(heard()).toEqual([near, middle, far].map((wall) => ['enter', bullet, wall]))
  step(world, 2)
  expect(heard()).toEqual([far, near, middle].map((wall) => ['exit', bullet, wall]))
})

test('a swept collider exits in the step that it leaves', () => {
  const { world, heard, wall } = range()
  const bullet = world.spawn(Bullet, at(-5), small, Swept, Velocity({ x: 5 }))
  step(world, 2)
  expect(heard()).toEqual([
    ['enter', bullet, wall],
    ['exit', bullet, wall],
  ])
})

test('a bullet fired from inside its target hits it', () => {
  const { world, heard, wall } = range()
  const bullet = world.spawn(Bullet, at(0), small, Swept, Velocity({ x: 5 }))
  step(world)
  expect(heard()).toEqual([['enter', bullet, wall]])
})

test('two swept colliders meet only if they are at the crossing at the same time', () => {
  const world = makeWorld()
  const heard = listen(world)
  const bullet = world.spawn(Bullet, at(-10), small, Swept, Velocity({ x: 20 }))
  const onTime = world.spawn(Enemy, at(0, -10), small, Swept, Velocity({ y: 20 }))
  world.spawn(Enemy, at(0, -5), small, Swept, Velocity({ y: 20 }))
  step(world)
  expect(heard()).toEqual([['enter', bullet, onTime]])
})

test.each(['before', 'after'])('a collider that a system moves %s physics is swept from its spawn point', (side) => {
  const { world, heard, wall } = range()
  world.addSystems(
    system({
      name: 'fly',
      group: FixedStep,
      [side]: [physicsStep],
      setup: (world) => world.query(mut(Transform), Bullet),
      update: (_, bullets) =>
        bullets.each((pose) => {
          pose.x += 10
        }),
    }),
  )
  const bullet = world.spawn(Bullet, at(-5), small, Swept)
  step(world, 3)
  expect(heard().map(([kind]) => kind)).toEqual(['enter', 'exit'])
  expect(world.isAlive(bullet) && world.isAlive(wall)).toBe(true)
})

test('a new collider does not sweep from the origin, nor from where it was before its first step', () => {
  const { world, heard } = range()
  world.spawn(Bullet, at(20), small, Swept)
  world.set(world.spawn(Bullet, at(-20), small, Swept), Transform, { x: 20 })
  world.addSystems(
    system({
      name: 'fire',
      group: FixedStep,
      before: [physicsStep],
      update({ world }) {
        const parent = world.spawn(at(20))
        world.spawn(Bullet, Transform, LocalTransform, Parent({ entity: parent }), small, Swept)
        world.spawn(Bullet, at(20), small, Swept)
      },
    }),
  )
  step(world, 3)
  expect(heard()).toEqual([])
})

test('a teleport does not sweep, for the entity or its children, and the flight after it does', () => {
  const { world, heard, wall } = range()
  const bullet = world.spawn(Bullet, at(-20), small, Swept)
  const child = world.spawn(Bullet, Transform, LocalTransform({ y: 1 }), Parent({ entity: bullet }), small, Swept)
  step(world)
  teleport(world, bullet, { x: 20, y: 0 })
  step(world)
  expect(heard()).toEqual([])
  world.add(bullet, Velocity({ x: 10 }))
  teleport(world, bullet, { x: -5, y: 0 })
  step(world)
  expect(heard()).toEqual([
    ['enter', bullet, wall],
    ['enter', child, wall],
  ])
})

test('a collider that was moved while it was off does not sweep when it comes back', () => {
  const { world, heard } = range()
  const bullet = world.spawn(Bullet, at(-20), small, Swept)
  step(world)
  world.disable(bullet)
  step(world)
  world.set(bullet, Transform, { x: 20 })
  world.enable(bullet)
  step(world)
  expect(heard()).toEqual([])
})

test.each([Number.NaN, Number.POSITIVE_INFINITY, 1e30])('coming back from %d hits nothing on the way', (x) => {
  const { world, heard } = range()
  const bullet = world.spawn(Bullet, at(x), small, Swept)
  step(world)
  world.set(bullet, Transform, { x: 3 })
  step(world, 2)
  expect(heard()).toEqual([])
})
