import { FixedStep } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { clientOf, clientSystem, LocallyOwned, Predicted } from '@shoaljs/ecs-net'
import { inputOf } from '@shoaljs/ecs-render-pixi/headless'
import { Controls, Player } from '../simulation/components.ts'

/** Turns keys and the pointer into this step's input. J fires along the way of travel, for those without a mouse. */
export const readControls = clientSystem({
  name: 'readControls',
  group: FixedStep,
  before: [Predicted],
  setup: (world) => ({
    input: inputOf(world),
    own: world.query(Transform).with(Player, LocallyOwned),
    keysAim: true,
    seenAt: 0,
  }),
  update({ world }, state) {
    const { input, own } = state
    const { pointer } = input
    const x = input.axis(['KeyA', 'ArrowLeft'], ['KeyD', 'ArrowRight'])
    const y = input.axis(['KeyW', 'ArrowUp'], ['KeyS', 'ArrowDown'])
    const pointerAt = pointer.screenX + pointer.screenY
    if (input.held('KeyJ') || pointerAt !== state.seenAt) state.keysAim = input.held('KeyJ')
    state.seenAt = pointerAt
    own.each((pose) => {
      const [dx, dy] = state.keysAim ? [x, y] : [pointer.x - pose.x, pointer.y - pose.y]
      clientOf(world).setInput(Controls, {
        x,
        y,
        aim: dx || dy ? Math.atan2(dy, dx) : undefined,
        fire: input.held('MouseLeft', 'KeyJ') || input.pressed('MouseLeft', 'KeyJ'),
        dash: input.pressed('Space'),
      })
    })
  },
})
