import { World } from '@shoaljs/ecs-core'
import { physics2d } from '@shoaljs/ecs-physics2d'
import { startRenderer } from '@shoaljs/ecs-render-pixi'
import { player } from './player.ts'

const world = new World().use(physics2d()).use(player)

startRenderer(world, { background: 0x0b1d2a })
