import { component, i32, World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { startRenderer } from '@shoaljs/ecs-render-pixi'
import { Text } from 'pixi.js'

const Health = component('Health', { points: i32(20) })

const world = new World()
startRenderer(world).addViews(Health, {
  create: () => new Text({ anchor: { x: 0.5, y: 2 }, style: { fill: 0xffffff, fontSize: 16 } }),
  update(label, health) {
    label.text = `${health.points} HP`
  },
  follow: 'position',
  layer: 10,
})

world.spawn(Transform({ x: 2 }), Health)
