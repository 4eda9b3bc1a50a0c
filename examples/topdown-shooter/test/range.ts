import type { Entity, EventType, Schema, Spawnable, Values } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { onTestFinished } from 'vitest'
import { Bullet, Enemy, Flight, Health, Player, Waves } from '../src/simulation/components.ts'
import { createGame, type GameOptions } from '../src/simulation/index.ts'
import { AMMUNITION, WaveDrone } from '../src/simulation/prefabs.ts'

/** A game for one test, with short ways to stage it and to look at it. */
export function play(options: GameOptions = {}) {
  const game = createGame({ workers: 0, ...options })
  const { world, input } = game
  onTestFinished(() => world.dispose())
  return {
    game,
    world,
    input,
    player: world.query(Player).single(),
    step(count = 1) {
      for (let i = 0; i < count; i++) world.update(world.fixedDt)
    },
    pose: (entity: Entity) => world.get(entity, Transform),
    hp: (entity: Entity) => world.get(entity, Health).hp,
    bullets: () => world.query(Bullet).toArray(),
    enemies: () => world.query(Enemy).toArray(),
    /** It stands still unless it is given a target. */
    enemyAt: (x: number, y: number, ...parts: Spawnable[]) => world.spawn(WaveDrone, Transform({ x, y }), ...parts),
    /** It hangs where it is put, pointing along `rotation`. */
    bulletAt: (weapon: keyof typeof AMMUNITION, x: number, y: number, rotation = 0) =>
      world.spawn(AMMUNITION[weapon], Transform({ x, y, rotation }), Flight),
    /** Gives a function that returns the events since its last call. */
    listen<S extends Schema>(type: EventType<S>) {
      const reader = world.reader(type)
      return () => {
        const events: Values<S>[] = []
        reader.each((event) => events.push(event))
        return events
      }
    },
  }
}

/** A game in which no waves come: the player is alone at the origin, facing along x. */
export function range() {
  const staged = play()
  staged.world.removeSingleton(Waves)
  return staged
}
