import { World } from '@shoaljs/ecs-core'
import { physics2d } from '@shoaljs/ecs-physics2d'
import { enemies } from './enemies.ts'
import { gun } from './gun.ts'
import { hits } from './hits.ts'
import { player } from './player.ts'

export function createGame(seed: number): World {
  return new World({ seed }).use(physics2d()).use(player).use(gun).use(enemies).use(hits)
}
