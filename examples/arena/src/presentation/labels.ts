import { Name, type World } from '@shoaljs/ecs-core'
import { Owner } from '@shoaljs/ecs-net'
import type { Renderer } from '@shoaljs/ecs-render-pixi'
import { BitmapText, Container, Sprite, Texture } from 'pixi.js'
import { Health } from '../simulation/components.ts'
import { colorOf, JELLY_COLOR, LAYERS } from './art.ts'

const BAR = { x: -16, y: -28, width: 32, height: 3 }
const STYLE = { fontFamily: 'system-ui, sans-serif', fontWeight: '600', fontSize: 24, fill: 0xffffff } as const

/** A name, and under it a health bar. */
class Label extends Container {
  readonly text = this.addChild(new BitmapText({ style: STYLE, anchor: { x: 0.5, y: 1 }, y: BAR.y - 2 }))
  readonly track = this.addChild(new Sprite({ texture: Texture.WHITE, ...BAR, alpha: 0.2 }))
  readonly bar = this.addChild(new Sprite({ texture: Texture.WHITE, ...BAR }))
}

export function addLabels(world: World, renderer: Renderer) {
  renderer.addViews(Health, {
    layer: LAYERS.label,
    follow: 'position',
    watch: [Name],
    create: () => new Label(),
    update(label, { hp, max }, entity) {
      const owner = world.tryGet(entity, Owner)
      label.tint = owner ? colorOf(owner.client) : JELLY_COLOR
      label.alpha = owner ? 1 : 0.75
      label.text.text = world.tryGet(entity, Name)?.value ?? ''
      label.text.scale = owner ? 0.55 : 0.4
      label.track.visible = label.bar.visible = !!owner || hp < max
      label.bar.width = (BAR.width * hp) / max
    },
  })
}
