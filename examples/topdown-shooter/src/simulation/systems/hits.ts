import { atan2, type Entity, system } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { triggers } from '@shoaljs/ecs-physics2d'
import { Bullet, Enemy, Health, Player, Push, Shielded } from '../components.ts'
import { Hit } from '../events.ts'
import { Resolve } from '../groups.ts'
import { BULLET } from '../tuning.ts'
import { addPush } from './knockback.ts'

/** Spends each bullet on the first thing that it touches. */
export const landBullets = system({
  name: 'landBullets',
  group: Resolve,
  setup: (world) => ({
    hits: triggers(world, Bullet, Health),
    hp: world.lookup(Health).hp,
    push: world.lookup(Push),
  }),
  update({ world, commands }, { hits, hp, push }) {
    hits.entered((bullet, victim) => {
      // Only the first `destroy` is true, so a bullet that touches two hurts one.
      if (!commands.destroy(bullet) || world.has(victim, Shielded)) return
      const { x, y, rotation } = world.get(bullet, Transform)
      addPush(push, victim, rotation)
      hp.set(victim, hp.get(victim) - BULLET.damage)
      world.emit(Hit, { victim, isPlayer: world.has(victim, Player), x, y, angle: rotation })
    })
  },
})

/** Pushes the player away from each enemy that touches it. */
export const shovePlayer = system({
  name: 'shovePlayer',
  group: Resolve,
  setup: (world) => ({
    touches: triggers(world, Enemy, Player),
    pose: world.lookup(Transform),
    push: world.lookup(Push),
  }),
  update(_, { touches, pose: { x, y }, push }) {
    const shove = (enemy: Entity, player: Entity) =>
      addPush(push, player, atan2(y.get(player) - y.get(enemy), x.get(player) - x.get(enemy)))
    touches.entered(shove)
    touches.staying(shove)
  },
})
