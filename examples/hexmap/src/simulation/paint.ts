import { system } from '@shoaljs/ecs-core'
import { inputOf } from '@shoaljs/ecs-render-pixi/headless'
import { FINGER_SLACK } from '../tuning.ts'
import { Brush, Contact } from './components.ts'
import { placesAlong } from './hex.ts'
import { endStroke, paintCell } from './history.ts'

/** Paints along the pointer's way while the left button is down. From press to release is one stroke. */
export const paint = system({
  name: 'paint',
  setup: (world) => ({ input: inputOf(world), pen: { down: false, x: 0, y: 0, travel: 0 } }),
  update({ world }, { input, pen }) {
    const { color } = world.getSingleton(Brush)
    const { kind } = world.getSingleton(Contact)
    const { x, y, dragX, dragY } = input.pointer
    const pressed = input.pressed('MouseLeft')
    const released = input.released('MouseLeft')
    const mayPinch = kind === 'pinch' || (kind === 'finger' && !released)
    const paintToPointer = () => {
      if (mayPinch && pen.travel < FINGER_SLACK) return
      for (const { column, row } of placesAlong(pen, { x, y })) paintCell(world, column, row, color)
      Object.assign(pen, { x, y })
    }

    if (pen.down) {
      pen.travel += Math.hypot(dragX, dragY)
      paintToPointer()
    }
    if (pressed) {
      endStroke(world)
      Object.assign(pen, { x, y, travel: 0 })
      paintToPointer()
    }

    // A press and a release within one frame leave the button as it was.
    if (pressed !== released) pen.down = pressed
  },
})
