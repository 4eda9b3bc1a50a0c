import { component, FixedStep, f32, mut, system, World } from '@shoaljs/ecs-core'
import { Interpolated, Transform, transform2d } from '@shoaljs/ecs-core/transform2d'
import { inputOf, Sprite, startRenderer } from '@shoaljs/ecs-render-pixi'

const Fish = component('Fish', { speed: f32, agility: f32 })

const swim = system({
  name: 'swim',
  group: FixedStep,
  setup: (world) => ({ input: inputOf(world), shoal: world.query(mut(Transform), Fish) }),
  update({ dt }, { input, shoal }) {
    const { x, y } = input.pointer
    shoal.each((transform, fish) => {
      const bearing = Math.atan2(y - transform.y, x - transform.x)
      transform.rotation += Math.sin(bearing - transform.rotation) * fish.agility * dt
      transform.x += Math.cos(transform.rotation) * fish.speed * dt
      transform.y += Math.sin(transform.rotation) * fish.speed * dt
    })
  },
})

const world = new World().use(transform2d()).addSystems(swim)
const { random } = world

for (let i = 0; i < 2000; i++) {
  world.spawn(
    Fish({ speed: random.range(4, 8), agility: random.range(1, 3) }),
    Transform({ x: random.range(-15, 15), y: random.range(-10, 10), scaleX: 0.4, scaleY: 0.1 }),
    Sprite({ tint: random.pick([0x4dd0e1, 0xb2ebf2, 0xffb74d]) }),
    Interpolated,
  )
}

startRenderer(world, { background: 0x0b1d2a })
