import { FixedStep, mut, system, tag, World } from '@shoaljs/ecs-core'
import { Interpolated, Transform, transform2d } from '@shoaljs/ecs-core/transform2d'
import { inputOf, Sprite, startRenderer } from '@shoaljs/ecs-render-pixi'

const Player = tag('Player')

const walk = system({
  name: 'walk',
  group: FixedStep,
  setup: (world) => ({ input: inputOf(world), players: world.query(mut(Transform), Player) }),
  update({ dt }, { input, players }) {
    players.each((transform) => {
      transform.x += input.axis('KeyA', 'KeyD') * 10 * dt
      transform.y += input.axis('KeyW', 'KeyS') * 10 * dt
    })
  },
})

const world = new World().use(transform2d()).addSystems(walk)
world.spawn(Player, Transform, Interpolated, Sprite({ tint: 0x4fc3f7 }))

const renderer = startRenderer(world, { background: 0x10141c })
renderer.camera.follow(Player, { rate: 4 })
renderer.addFloor({
  width: 2,
  height: 2,
  draw(context) {
    context.fillStyle = '#1a202c'
    context.fillRect(-1, -1, 1, 1)
    context.fillRect(0, 0, 1, 1)
  },
})
