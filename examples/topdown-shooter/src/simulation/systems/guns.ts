// A shot takes three systems: a trigger sends `Shot`, the muzzle is switched on, and once physics has placed it,
// the bullets start there. Muzzles are off except while they flash, so the idle ones of a horde cost nothing.

import { cos, mut, sin, system } from '@shoaljs/ecs-core'
import { Interpolated, Transform } from '@shoaljs/ecs-core/transform2d'
import { Sprite } from '@shoaljs/ecs-render-pixi/headless'
import { Flight, Goal, Gun, Muzzle } from '../components.ts'
import { Shot } from '../events.ts'
import { Act, Resolve } from '../groups.ts'
import { AMMUNITION } from '../prefabs.ts'
import { ENEMY, MUZZLE, steps, WEAPONS } from '../tuning.ts'

/** Fires each enemy's gun whenever it has reloaded, for as long as its target lives. */
export const fireEnemyGuns = system({
  name: 'fireEnemyGuns',
  group: Act,
  setup: (world) => ({ enemies: world.query(mut(Gun), Goal, Transform) }),
  update({ world }, { enemies }) {
    enemies.eachChunk(({ reload }, { alive }, { x, y }, { count, entities }) => {
      for (let row = 0; row < count; row++) {
        if (--reload[row] > 0) continue
        reload[row] = steps(ENEMY.reload)
        if (alive[row]) world.emit(Shot, { shooter: entities[row], weapon: 'blaster', x: x[row], y: y[row] })
      }
    })
  },
})

/** Switches off the muzzles whose flash is over, and switches on those of this step's shots. */
export const lightMuzzles = system({
  name: 'lightMuzzles',
  group: Act,
  setup: (world) => ({
    shots: world.reader(Shot),
    lit: world.query(mut(Muzzle), mut(Sprite)),
    flash: world.lookup(Muzzle).flash,
    alpha: world.lookup(Sprite).alpha,
    smooth: world.lookup(Interpolated).ready,
  }),
  update({ world, commands }, { shots, lit, flash, alpha, smooth }) {
    lit.each((muzzle, sprite, entity) => {
      sprite.alpha *= 0.6
      if (muzzle.flash > 1) muzzle.flash--
      else commands.disable(entity)
    })
    shots.each(({ shooter }) => {
      const [muzzle] = world.children(shooter)
      flash.set(muzzle, steps(MUZZLE.flash))
      alpha.set(muzzle, 1)
      // It must not be drawn on its way from where it last flashed.
      smooth.set(muzzle, false)
      commands.enable(muzzle)
    })
  },
})

/** Starts each shot's bullets at its muzzle, fanned out around the facing. */
export const launchBullets = system({
  name: 'launchBullets',
  group: Resolve,
  setup: (world) => ({ shots: world.reader(Shot), pose: world.lookup(Transform) }),
  update({ world, commands }, { shots, pose }) {
    shots.each(({ shooter, weapon }) => {
      const { pellets, spread, speed } = WEAPONS[weapon]
      const [muzzle] = world.children(shooter)
      for (let pellet = 0; pellet < pellets; pellet++) {
        const rotation = pose.rotation.get(muzzle) + (pellet - (pellets - 1) / 2) * spread
        commands.spawn(
          AMMUNITION[weapon],
          Transform({ x: pose.x.get(muzzle), y: pose.y.get(muzzle), rotation }),
          Flight({ x: cos(rotation) * speed, y: sin(rotation) * speed }),
        )
      }
    })
  },
})
