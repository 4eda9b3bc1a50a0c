import { Name } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { netPrefab } from '@shoaljs/ecs-net'
import { Body, Collider, Velocity } from '@shoaljs/ecs-physics2d'
import { Bullet, Controls, Enemy, Health, Pillar, Player, Score, Shield, Target } from './components.ts'
import { BULLET, ENEMY, FIELD, LAYER, PLAYER } from './tuning.ts'

export const Ship = netPrefab(
  { name: 'Ship', mode: 'owner', priority: 4 },
  ...[Transform, Name, Player, Controls, Score, Shield],
  Health({ hp: PLAYER.hp, max: PLAYER.hp }),
  Collider({ radius: PLAYER.radius, layer: LAYER.player, mask: LAYER.player | LAYER.enemy | LAYER.pillar }),
  Body({ mass: PLAYER.mass }),
)

export const Jelly = netPrefab(
  { name: 'Jelly', mode: 'predicted' },
  ...[Transform, Name, Enemy, Target, Body],
  Health({ max: ENEMY.hp }),
  Collider({ radius: ENEMY.radius, layer: LAYER.enemy }),
)

export const Bolt = netPrefab(
  { name: 'Bolt', mode: 'owner' },
  ...[Transform, Velocity, Bullet],
  Collider({ radius: BULLET.radius, layer: LAYER.bullet, mask: LAYER.enemy | LAYER.pillar }),
)

export const Rock = netPrefab(
  { name: 'Rock' },
  ...[Transform, Pillar],
  Collider({ radius: FIELD.pillarRadius, layer: LAYER.pillar }),
  Body({ static: true }),
)
