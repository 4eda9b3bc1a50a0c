import { atan2, children, component, FixedStep, i32, mut, type Plugin, prefab, system } from '@shoaljs/ecs-core'
import { Interpolated, LocalTransform, Transform } from '@shoaljs/ecs-core/transform2d'
import { Collider, physicsStep, Velocity } from '@shoaljs/ecs-physics2d'
import { frameId, inputOf, Sprite } from '@shoaljs/ecs-render-pixi/headless'

const SPEED = 8

export const Player = component('Player', { lives: i32(3) })

const Barrel = prefab(LocalTransform({ x: 0.5, scaleX: 0.7, scaleY: 0.25 }), Interpolated, Sprite({ layer: 1 }))
const Hero = prefab(
  Player,
  Transform,
  Interpolated,
  Velocity,
  Collider({ radius: 0.5 }),
  Sprite({ frame: frameId('circle'), tint: 0x4dd0e1, layer: 2 }),
  children(Barrel),
)

const steer = system({
  name: 'steer',
  group: FixedStep,
  before: [physicsStep],
  setup: (world) => ({ input: inputOf(world), players: world.query(mut(Transform), mut(Velocity)).with(Player) }),
  update(_, { input, players }) {
    const x = input.axis('KeyA', 'KeyD')
    const y = input.axis('KeyW', 'KeyS')
    const speed = x && y ? SPEED * Math.SQRT1_2 : SPEED
    players.each((transform, velocity) => {
      velocity.x = x * speed
      velocity.y = y * speed
      transform.rotation = atan2(input.pointer.y - transform.y, input.pointer.x - transform.x)
    })
  },
})

export const player: Plugin = {
  name: 'player',
  install(world) {
    world.addSystems(steer).spawn(Hero)
  },
}
