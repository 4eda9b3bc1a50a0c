import { atan2, component, cos, FixedStep, f32, group, mut, type Plugin, prefab, sin, system } from '@shoaljs/ecs-core'
import { Interpolated, Transform } from '@shoaljs/ecs-core/transform2d'
import { Body, Collider, physicsStep, Velocity } from '@shoaljs/ecs-physics2d'
import { Sprite } from '@shoaljs/ecs-render-pixi/headless'
import { Player } from './player.ts'

const DISTANCE = 20

export const Enemy = component('Enemy', { speed: f32 })

export const Drone = prefab(Enemy, Transform, Interpolated, Velocity, Collider, Body, Sprite({ tint: 0xff6e6e }))

const Waves = group({ name: 'Waves', parent: FixedStep, fixedDt: 2 })

const arrive = system({
  name: 'arrive',
  group: Waves,
  requires: [Player],
  setup: (world) => ({ players: world.query(Player) }),
  update({ world, commands, time }, { players }) {
    const { x, y } = world.get(players.single(), Transform)
    // In this group, a tick is a wave. Every third one brings one more enemy.
    for (let i = 0; i < 1 + time.tick / 3; i++) {
      const angle = world.random.range(0, 2 * Math.PI)
      const place = Transform({ x: x + cos(angle) * DISTANCE, y: y + sin(angle) * DISTANCE })
      commands.spawn(Drone, place, Enemy({ speed: world.random.range(3, 6) }))
    }
  },
})

const chase = system({
  name: 'chase',
  group: FixedStep,
  before: [physicsStep],
  requires: [Player],
  setup: (world) => ({ players: world.query(Player), enemies: world.query(mut(Transform), mut(Velocity), Enemy) }),
  update({ world }, { players, enemies }) {
    const target = world.get(players.single(), Transform)
    enemies.each((transform, velocity, { speed }) => {
      transform.rotation = atan2(target.y - transform.y, target.x - transform.x)
      velocity.x = cos(transform.rotation) * speed
      velocity.y = sin(transform.rotation) * speed
    })
  },
})

export const enemies: Plugin = {
  name: 'enemies',
  install(world) {
    world.addSystems(arrive, chase)
  },
}
