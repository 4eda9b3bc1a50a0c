import { World } from '@shoaljs/ecs-core'
import { addInspector } from '@shoaljs/ecs-inspector'
import { startRenderer } from '@shoaljs/ecs-render-pixi'

const world = new World()
const renderer = startRenderer(world)

addInspector(world, { renderer })
