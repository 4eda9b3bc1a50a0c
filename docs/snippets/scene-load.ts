import { component, entityRef, i32, tag, World } from '@shoaljs/ecs-core'
import { findInScene, loadScene, unloadScene } from '@shoaljs/ecs-core/scene'

const Guard = component('Guard', { hp: i32(5), watches: entityRef })
const Door = tag('Door')

const file = `{
  "version": 1,
  "prefabs": {
    "guard": { "components": { "Transform": {}, "Guard": { "hp": 10 } } }
  },
  "entities": [
    { "prefab": "guard", "components": { "Guard": { "watches": "gate" } } },
    { "name": "gate", "components": { "Door": {}, "Transform": { "x": 8 } } }
  ]
}`

const world = new World()
const scene = loadScene(world, file, { types: [Guard, Door] })
const guard = world.get(world.query(Guard).single(), Guard)
console.log(guard.hp, guard.watches === findInScene(world, scene, 'gate'))

unloadScene(world, scene)
console.log(world.query(Guard).count)

// Output:
// 10 true
// 0
