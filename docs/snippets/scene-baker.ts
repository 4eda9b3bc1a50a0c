import { f32, singleton, tag, World } from '@shoaljs/ecs-core'
import { baker, loadScene, prefabRef } from '@shoaljs/ecs-core/scene'
import { Transform } from '@shoaljs/ecs-core/transform2d'

const Cube = tag('Cube')
const Spawner = singleton('Spawner', { prefab: prefabRef, interval: f32 })

const Heading = baker('Heading', { degrees: f32 }, ({ degrees }) => Transform({ rotation: (degrees * Math.PI) / 180 }))
const Source = baker('Source', { of: prefabRef, perSecond: f32(1) }, ({ of, perSecond }, { setSingleton }) => {
  if (perSecond <= 0) throw new Error('perSecond must be above 0')
  setSingleton(Spawner, { prefab: of, interval: 1 / perSecond })
})

const file = `{
  "version": 1,
  "prefabs": { "cube": { "components": { "Cube": {}, "Heading": { "degrees": 90 } } } },
  "entities": [{ "components": { "Source": { "of": "cube", "perSecond": 4 } } }]
}`

const world = new World()
loadScene(world, file, { types: [Cube, Heading, Source] })
const { prefab, interval } = world.getSingleton(Spawner)
if (prefab) console.log(interval, world.get(world.spawn(prefab), Transform).rotation.toFixed(2))

// Output:
// 0.25 1.57
