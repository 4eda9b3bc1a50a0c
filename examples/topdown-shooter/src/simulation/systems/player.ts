import { atan2, mut, system } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { inputOf, Sprite } from '@shoaljs/ecs-render-pixi/headless'
import { Gun, Horde, Player } from '../components.ts'
import { Shot } from '../events.ts'
import { Act } from '../groups.ts'
import { frameOf } from '../looks.ts'
import { HORDE, PLAYER, steps } from '../tuning.ts'

/** Moves the player at one speed in all eight directions, facing the way it goes. */
export const movePlayer = system({
  name: 'movePlayer',
  group: Act,
  setup: (world) => ({ input: inputOf(world), players: world.query(mut(Transform)).with(Player) }),
  update({ dt }, { input, players }) {
    const x = input.axis(['KeyA', 'ArrowLeft'], ['KeyD', 'ArrowRight'])
    const y = input.axis(['KeyW', 'ArrowUp'], ['KeyS', 'ArrowDown'])
    if (x === 0 && y === 0) return
    const stride = (PLAYER.speed * dt) / Math.sqrt(x * x + y * y)
    players.each((pose) => {
      pose.x += x * stride
      pose.y += y * stride
      pose.rotation = atan2(y, x)
    })
  },
})

/** Swaps the pistol and the shotgun. */
export const switchWeapon = system({
  name: 'switchWeapon',
  group: Act,
  setup: (world) => ({ input: inputOf(world), players: world.query(mut(Gun), mut(Sprite)).with(Player) }),
  update(_, { input, players }) {
    if (!input.pressed('KeyQ')) return
    players.each((gun, sprite) => {
      gun.weapon = gun.weapon === 'pistol' ? 'shotgun' : 'pistol'
      sprite.frame = frameOf(gun.weapon === 'pistol' ? 'pistolier' : 'shotgunner')
    })
  },
})

/** Fires once a press. Against a horde it goes on firing while the key is held. */
export const firePlayerGun = system({
  name: 'firePlayerGun',
  group: Act,
  setup: (world) => ({ input: inputOf(world), players: world.query(mut(Gun), Transform).with(Player) }),
  update({ world }, { input, players }) {
    players.each((gun, { x, y }, shooter) => {
      if (gun.reload > 0) gun.reload--
      const repeats = world.hasSingleton(Horde) && input.held('KeyJ') && gun.reload === 0
      if (!input.pressed('KeyJ') && !repeats) return
      gun.reload = steps(HORDE.reload)
      world.emit(Shot, { shooter, weapon: gun.weapon, x, y })
    })
  },
})
