// The definitions that the sample scene uses, and a short way to write other scenes.

import { readFileSync } from 'node:fs'
import { f32, u8 } from '@shoaljs/ecs-core'
import { baker } from '@shoaljs/ecs-core/scene'
import { Path, types as saved } from './save-sample.ts'

export const Patrol = baker('Patrol', { stops: u8(2), gap: f32(10) }, ({ stops, gap }) =>
  Path(Array.from({ length: stops }, (_, i) => ({ x: i * gap }))),
)
export const types = [...saved, Patrol]
export const sample = readFileSync(new URL('./fixtures/scene-v1.json', import.meta.url), 'utf8')

/** The text of a scene with these contents. */
export function sceneOf(contents: object): string {
  return JSON.stringify({ version: 1, ...contents })
}
