// Moving, turning and drawing sprites, in a page. Script time is measured: the wait for the rasteriser is not.
import { mut, World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import * as render from '@shoaljs/ecs-render-pixi'
import { Application, Particle, ParticleContainer, Sprite, Texture } from 'pixi.js'
import { seeded, times } from '../workloads.mjs'

const COUNT = 100_000
const SIDE = 256

function poses() {
  const random = seeded(5)
  return times(COUNT, () => ({ x: random() * SIDE, y: random() * SIDE, rotation: random() * 6 }))
}

/** Starts a small Pixi application that draws only when told to. */
export async function createApp() {
  const app = new Application()
  await app.init({ width: SIDE, height: SIDE, preference: 'webgl', autoStart: false, antialias: false })
  return app
}

/** Sprites of 2 × 2 pixels cover the canvas six times over, so nearly every pixel must be lit. */
function drawing(app, frame) {
  const { gl } = app.renderer
  const pixels = new Uint8Array(SIDE * SIDE * 4)
  let shift = 0.25
  const run = () => {
    shift = -shift
    frame(shift)
  }
  return {
    ops: COUNT,
    warmUpMs: 100,
    prepare: () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels),
    run,
    total() {
      run()
      gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
      return pixels.filter((value, i) => i % 4 === 0 && value > 200).length > 0.98 * SIDE * SIDE
    },
    expected: () => true,
  }
}

function movingObjects(app, objects) {
  return drawing(app, (shift) => {
    for (let i = 0; i < COUNT; i++) {
      const object = objects[i]
      object.x += shift
      object.y -= shift
      object.rotation += 0.01
    }
    app.render()
  })
}

export async function pixiSprites() {
  const app = await createApp()
  const sprites = poses().map((pose) => new Sprite({ ...pose, texture: Texture.WHITE, anchor: 0.5, scale: 2 }))
  for (const sprite of sprites) app.stage.addChild(sprite)
  return movingObjects(app, sprites)
}

export async function pixiParticles() {
  const app = await createApp()
  const look = { texture: Texture.WHITE, anchorX: 0.5, anchorY: 0.5, scaleX: 2, scaleY: 2 }
  const particles = poses().map((pose) => new Particle({ ...pose, ...look }))
  const container = app.stage.addChild(new ParticleContainer({ dynamicProperties: { position: true, rotation: true } }))
  for (const particle of particles) container.addParticle(particle)
  return movingObjects(app, particles)
}

export async function shoal() {
  const app = await createApp()
  const world = new World()
  for (const pose of poses()) world.spawn(Transform({ ...pose, scaleX: 2, scaleY: 2 }), render.Sprite)
  const renderer = render.startRenderer(world, { app, autoUpdate: false, zoom: 1 })
  await renderer.ready
  renderer.camera.x = renderer.camera.y = SIDE / 2
  const movers = world.query(mut(Transform))
  return drawing(app, (shift) => {
    movers.eachChunk(({ x, y, rotation }, { count }) => {
      for (let i = 0; i < count; i++) {
        x[i] += shift
        y[i] -= shift
        rotation[i] += 0.01
      }
    })
    world.update(1 / 60)
    app.render()
    if (renderer.stats.sprites !== COUNT) throw new Error(`Only ${renderer.stats.sprites} sprites were drawn`)
  })
}
