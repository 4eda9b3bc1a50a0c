import { World } from '@shoaljs/ecs-core'
import { loadScene, SceneError } from '@shoaljs/ecs-core/scene'

const file = `{
  "version": 1,
  "entities": [{ "components": { "Transfrom": {} } }]
}`

try {
  loadScene(new World(), file, { name: 'cave.json' })
} catch (error) {
  if (error instanceof SceneError) console.log(error.message)
}

// Output:
// loadScene(): cave.json:3:34 (entities[0].components.Transfrom): There is no component "Transfrom". Did you mean "Transform"?
