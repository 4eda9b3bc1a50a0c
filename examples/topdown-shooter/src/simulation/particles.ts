import { cos, prefab, type Random, type Spawnable, sin } from '@shoaljs/ecs-core'
import { LocalTransform, Transform } from '@shoaljs/ecs-core/transform2d'
import { Fade, Flight, Lifetime } from './components.ts'
import { COLORS, LAYERS, light, solid } from './looks.ts'
import { Moving } from './prefabs.ts'
import { EFFECTS } from './tuning.ts'

const particle = (sprite: Spawnable, seconds: number, growth = 0) =>
  prefab(Moving, sprite, Lifetime({ seconds }), Fade({ seconds, growth }))

const sized = (scale: number) => Transform({ scaleX: scale, scaleY: scale })

/** A child of whatever was hit. */
export const HitFlash = prefab(particle(light('flare', COLORS.white), EFFECTS.hitFlash), LocalTransform)
export const Spark = prefab(particle(light('bullet', COLORS.white), EFFECTS.sparks.lifetime), sized(0.45))
export const Shard = particle(solid('shard', LAYERS.effects), EFFECTS.shards.lifetime / 2)
export const Fireball = prefab(
  particle(light('fireball', COLORS.white), EFFECTS.fireball, 4),
  sized(1.1),
  Fade({ seconds: EFFECTS.fireball * 0.7 }),
)
export const Shockwave = prefab(particle(light('ring', COLORS.enemy), EFFECTS.fireball, 6), sized(0.4))
export const Scorch = particle(solid('scorch', LAYERS.marks), EFFECTS.scorch)
export const Arrival = prefab(particle(light('ring', COLORS.enemy), EFFECTS.arrival, -4), sized(2.5))

/** The parts that throw a particle from a point, at a random share of `speed`. */
export function thrown(random: Random, x: number, y: number, angle: number, speed: number): Spawnable[] {
  const pace = speed * random.range(0.3, 1)
  return [
    Transform({ x, y, rotation: angle }),
    Flight({ x: cos(angle) * pace, y: sin(angle) * pace, drag: EFFECTS.drag }),
  ]
}
