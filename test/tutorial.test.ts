import { World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { physics2d } from '@shoaljs/ecs-physics2d'
import { inputOf } from '@shoaljs/ecs-render-pixi/headless'
import { expect, test } from 'vitest'
import { Drone, Enemy, enemies } from '../docs/snippets/tutorial/enemies.ts'
import { createGame } from '../docs/snippets/tutorial/game.ts'
import { Bullet, gun } from '../docs/snippets/tutorial/gun.ts'
import { Score } from '../docs/snippets/tutorial/hits.ts'
import { Player, player } from '../docs/snippets/tutorial/player.ts'

const afterStep2 = () => new World().use(physics2d()).use(player)

function run(world, steps) {
  for (let step = 0; step < steps; step++) world.update(1 / 60)
}

function fireRight(world) {
  inputOf(world).movePointer({ x: 100, y: 0 })
  inputOf(world).tap('MouseLeft')
}

test('the hero walks 8 units a second, also diagonally', () => {
  const world = afterStep2()
  inputOf(world).press('KeyW')
  inputOf(world).press('KeyD')
  run(world, 60)
  const { x, y } = world.get(world.query(Player).single(), Transform)
  expect(x).toBeCloseTo(8 * Math.SQRT1_2, 3)
  expect(y).toBeCloseTo(-x, 3)
})

test('a click fires one bullet at the pointer, which lasts a second', () => {
  const world = afterStep2().use(gun)
  const bullets = world.query(Bullet)
  fireRight(world)
  run(world, 31)
  expect(world.get(bullets.single(), Transform).x).toBeCloseTo(12, 3)
  run(world, 31)
  expect(bullets.count).toBe(0)
})

test('a wave comes every two seconds, and every third one brings one more enemy', () => {
  const world = afterStep2().use(gun).use(enemies)
  const counts = Array.from({ length: 4 }, () => {
    run(world, 120)
    return world.query(Enemy).count
  })
  expect(counts).toEqual([2, 4, 6, 9])
})

test('a bullet that touches two enemies at once kills one', () => {
  const world = createGame(1)
  for (const y of [-0.5, 0.5]) world.spawn(Drone, Transform({ x: 5, y }))
  fireRight(world)
  run(world, 30)
  expect([world.getSingleton(Score).points, world.query(Enemy).count, world.query(Bullet).count]).toEqual([1, 1, 0])
})

test('the third bite ends the game, and a restore starts the same one again', () => {
  const world = createGame(1)
  const beginning = world.snapshot()
  const play = () => {
    const lives = new Set()
    for (let step = 0; step < 1200; step++) {
      run(world, 1)
      world.query(Player).each((hero) => lives.add(hero.lives))
    }
    return { lives: [...lives], heroes: world.query(Player).count, hash: world.hash() }
  }
  const first = play()
  expect(first).toMatchObject({ lives: [3, 2, 1], heroes: 0 })
  world.restore(beginning)
  expect(play()).toEqual(first)
})
