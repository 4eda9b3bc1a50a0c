import { system } from '@shoaljs/ecs-core'
import { inputOf } from '@shoaljs/ecs-render-pixi/headless'
import { Brush } from './components.ts'
import { type Point, placesAlong } from './hex.ts'
import { endStroke, paintCell } from './history.ts'

/** Paints along the pointer's way while the left button is down. From press to release is one stroke. */
export const paint = system({
  name: 'paint',
  setup: (world) => ({ input: inputOf(world), pen: { down: false, x: 0, y: 0 } }),
  update({ world }, { input, pen }) {
    const { color } = world.getSingleton(Brush)
    const paintFrom = (start: Point) => {
      for (const { column, row } of placesAlong(start, input.pointer)) paintCell(world, column, row, color)
    }

    if (pen.down) paintFrom(pen)
    const pressed = input.pressed('MouseLeft')
    if (pressed) {
      endStroke(world)
      paintFrom(input.pointer)
    }

    // A press and a release within one frame leave the button as it was.
    if (pressed !== input.released('MouseLeft')) pen.down = pressed
    pen.x = input.pointer.x
    pen.y = input.pointer.y
  },
})
