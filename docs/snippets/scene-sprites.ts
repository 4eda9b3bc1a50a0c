import { string, World } from '@shoaljs/ecs-core'
import { baker, loadScene } from '@shoaljs/ecs-core/scene'
import { frameId, Sprite } from '@shoaljs/ecs-render-pixi/headless'

const Picture = baker('Picture', { name: string }, ({ name }) => Sprite({ frame: frameId(name) }))

const file = `{
  "version": 1,
  "entities": [{ "components": { "Transform": {}, "Picture": { "name": "rock" }, "Sprite": { "layer": 2 } } }]
}`

const world = new World()
loadScene(world, file, { types: [Picture, Sprite] })
const { frame, layer } = world.get(world.query(Sprite).single(), Sprite)
console.log(frame === frameId('rock'), layer)

// Output:
// true 2
