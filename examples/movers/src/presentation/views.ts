import type { World } from '@shoaljs/ecs-core'
import type { Renderer, Views } from '@shoaljs/ecs-render-pixi'
import { Graphics } from 'pixi.js'
import { Direction, MouseHeld, MoverSprite, MoveTo, Position } from '../simulation/index.ts'
import { bait, fish, PIXELS_PER_UNIT, ripple } from './art.ts'

/** Gives each `MoverSprite` a view, which is touched only when the sprite, position or direction has changed. */
export function addMoverViews(world: World, renderer: Renderer): Views {
  return renderer.addViews(MoverSprite, {
    layer: 1,
    pixelsPerUnit: PIXELS_PER_UNIT,
    follow: 'none',
    watch: [Position, Direction],
    create: (sprite) => new Graphics(fish[sprite.name]),
    update(view, sprite, mover) {
      view.context = fish[sprite.name]
      view.position = world.tryGet(mover, Position) ?? view.position
      view.rotation = world.tryGet(mover, Direction)?.angle ?? 0
    },
  })
}

/** Marks each target, and each button that is held. A marker comes and goes with its component. */
export function addMarkers(renderer: Renderer): void {
  for (const [type, shape] of [[MoveTo, bait] as const, [MouseHeld, ripple] as const]) {
    renderer.addViews(type, {
      pixelsPerUnit: PIXELS_PER_UNIT,
      follow: 'none',
      create: () => new Graphics(shape),
      update: (view, { x, y }) => view.position.set(x, y),
    })
  }
}
