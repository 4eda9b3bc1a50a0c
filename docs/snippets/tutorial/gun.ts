import { component, cos, FixedStep, f32, mut, type Plugin, prefab, sin, system } from '@shoaljs/ecs-core'
import { Interpolated, Transform } from '@shoaljs/ecs-core/transform2d'
import { Collider, physicsStep, Swept, Velocity } from '@shoaljs/ecs-physics2d'
import { frameId, inputOf, Sprite } from '@shoaljs/ecs-render-pixi/headless'
import { Player } from './player.ts'

const SPEED = 24

export const Bullet = component('Bullet', { secondsLeft: f32(1) })

const Shot = prefab(
  Bullet,
  Transform({ scaleX: 0.3, scaleY: 0.3 }),
  Interpolated,
  Collider,
  Swept,
  Sprite({ frame: frameId('circle'), tint: 0xffe082 }),
)

const shoot = system({
  name: 'shoot',
  group: FixedStep,
  after: [physicsStep],
  setup: (world) => ({ input: inputOf(world), players: world.query(Transform).with(Player) }),
  update({ commands }, { input, players }) {
    if (!input.pressed('MouseLeft', 'Space')) return
    players.each(({ x, y, rotation }) => {
      commands.spawn(Shot, Transform({ x, y }), Velocity({ x: cos(rotation) * SPEED, y: sin(rotation) * SPEED }))
    })
  },
})

const expire = system({
  name: 'expire',
  group: FixedStep,
  order: 'last',
  setup: (world) => ({ bullets: world.query(mut(Bullet)) }),
  update({ commands, dt }, { bullets }) {
    bullets.each((bullet, entity) => {
      bullet.secondsLeft -= dt
      if (bullet.secondsLeft <= 0) commands.destroy(entity)
    })
  },
})

export const gun: Plugin = {
  name: 'gun',
  install(world) {
    world.addSystems(shoot, expire)
  },
}
