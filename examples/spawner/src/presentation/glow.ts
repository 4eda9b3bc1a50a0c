import { mut, Presentation, system } from '@shoaljs/ecs-core'
import { Sprite } from '@shoaljs/ecs-render-pixi'
import { Cube, Glow } from '../simulation/index.ts'
import { CUBE } from '../tuning.ts'

/** Fades each cube to its resting colour as it slows. */
export const glow = system({
  name: 'glow',
  group: Presentation,
  setup: (world) => ({ cubes: world.query(mut(Sprite), Glow, Cube).changed(Cube) }),
  update(_, { cubes }) {
    cubes.each((sprite, { resting, moving }, { speed }) => {
      sprite.tint = mix(resting, moving, Math.min(speed / CUBE.speed, 1))
    })
  },
})

function mix(from: number, to: number, share: number): number {
  const channel = (mask: number) => ((from & mask) * (1 - share) + (to & mask) * share) & mask
  return channel(0xff0000) | channel(0x00ff00) | channel(0x0000ff)
}
