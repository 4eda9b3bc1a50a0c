import { Transform } from '@shoaljs/ecs-core/transform2d'
import { startRenderer } from '@shoaljs/ecs-render-pixi'
import { drawPictures } from '../../src/presentation/atlas.ts'
import { directCamera } from '../../src/presentation/camera.ts'
import { addSound } from '../../src/presentation/sound.ts'
import { Player, Waves } from '../../src/simulation/components.ts'
import { createGame } from '../../src/simulation/index.ts'
import { WaveDrone } from '../../src/simulation/prefabs.ts'
import { playBack } from '../recorded-run.ts'

/** The game without waves, with its camera and sound, and with frames that the test runs. */
async function stage() {
  const game = createGame({ workers: 0 })
  const { world } = game
  world.removeSingleton(Waves)
  const renderer = startRenderer(world, { atlases: [drawPictures(false)], autoUpdate: false })
  directCamera(renderer, game)
  await renderer.ready
  world.update(world.fixedDt)
  return {
    game,
    camera: renderer.camera,
    sound: addSound(renderer, game),
    placePlayer: (x: number) => world.set(world.query(Player).single(), Transform, { x }),
    placeEnemy: (x: number) => world.spawn(WaveDrone, Transform({ x })),
  }
}

const fixture = { playBack, stage }

declare global {
  var shooter: typeof fixture
}

globalThis.shooter = fixture
