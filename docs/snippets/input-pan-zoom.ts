import { system, World } from '@shoaljs/ecs-core'
import { inputOf, startRenderer } from '@shoaljs/ecs-render-pixi'

const world = new World()
const renderer = startRenderer(world)
const input = inputOf(world)

world.addSystems(
  system({
    name: 'look',
    update() {
      const { dragX, dragY, wheel, screenX, screenY } = input.pointer
      renderer.camera.panBy(dragX, dragY)
      renderer.camera.zoomAt(Math.exp(-wheel / 500), screenX, screenY)
    },
  }),
)

input.onPress('KeyP', () => {
  renderer.paused = !renderer.paused
})
