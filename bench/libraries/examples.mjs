// The examples' own simulations.
import { importSimulation } from '../harness/example.mjs'

/** A step of the shooter's horde, with the player firing, once the enemies' fire is at its full load. */
export async function horde({ count, workers }) {
  const { createGame } = await importSimulation('topdown-shooter')
  const game = createGame({ horde: count, workers })
  const run = () => game.world.update(game.world.fixedDt)
  game.input.press('KeyJ')
  for (let step = 0; step < 300; step++) run()
  return { ops: 1, run, total: () => game.status.enemies > 0.99 * count, expected: () => true }
}

/** One click on the hexmap: the undo step, the colour, and the mesh of its patch. */
export async function paint({ side }) {
  const { createHexmap, endStroke, paintCell, colorAt } = await importSimulation('hexmap')
  const world = createHexmap({ width: side, height: side })
  let color = 0
  world.update(0)
  const run = () => {
    endStroke(world)
    paintCell(world, 24, 24, ++color)
    world.update(0)
  }
  return { ops: 1, run, total: () => colorAt(world, 24, 24), expected: (runs) => runs }
}
