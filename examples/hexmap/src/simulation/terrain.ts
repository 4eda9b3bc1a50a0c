import type { Random } from '@shoaljs/ecs-core'
import { PALETTE, TERRAIN } from '../tuning.ts'
import { dimmed } from './color.ts'
import { type MapData, readSide } from './map-data.ts'

/** Makes up a map of seas and hills. Throws if the size is out of range. */
export function randomMap(width: number, height: number, random: Random): MapData {
  const colors = new Uint32Array(readSide('width', width) * readSide('height', height))
  const layers = TERRAIN.hills.map((hills) => randomHills(width, height, hills, random))
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const ground = layers.reduce((sum, heightAt) => sum + heightAt(column, row), 0)
      const { color } = PALETTE.find(({ upTo }) => ground < upTo) ?? PALETTE[0]
      colors[row * width + column] = dimmed(color, 1 - random.range(0, TERRAIN.mottling))
    }
  }
  return { width, height, colors }
}

/** Random heights on a coarse lattice, with smooth slopes between them. */
function randomHills(width: number, height: number, hills: { width: number; height: number }, random: Random) {
  const across = Math.ceil(width / hills.width) + 1
  const down = Math.ceil(height / hills.width) + 1
  const knots = new Float64Array(across * down).map(() => random.range(0, hills.height))
  return (column: number, row: number) => {
    const x = column / hills.width
    const y = row / hills.width
    const at = Math.floor(y) * across + Math.floor(x)
    const south = ease(knots[at], knots[at + 1], x % 1)
    const north = ease(knots[at + across], knots[at + across + 1], x % 1)
    return ease(south, north, y % 1)
  }
}

function ease(from: number, to: number, share: number): number {
  return from + (to - from) * share * share * (3 - 2 * share)
}
