import { World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { drawAtlas, frameId, Sprite, SpriteAnimation, startRenderer, textureAtlas } from '@shoaljs/ecs-render-pixi'
import { Assets } from 'pixi.js'

const effects = drawAtlas({
  ripple: {
    width: 2,
    height: 2,
    images: 8,
    draw(context, image) {
      context.strokeStyle = '#fff'
      context.lineWidth = 0.1
      context.arc(0, 0, (image + 1) * 0.11, 0, 2 * Math.PI)
      context.stroke()
    },
  },
})
const characters = textureAtlas(await Assets.load('characters.json'), { pixelsPerUnit: 16 })

const world = new World()
startRenderer(world, { atlases: [effects, characters] })

world.spawn(Transform, Sprite({ frame: frameId('knight.png'), anchorY: 1 }))
world.spawn(
  Transform,
  Sprite({ frame: frameId('ripple'), tint: 0x80d8ff, blend: 'add', layer: 1 }),
  SpriteAnimation({ fps: 16 }),
)
