import type { Schema } from '@shoaljs/ecs-core'
import { checkFields } from './parameters.ts'

/** A kernel parameter that is an array of items with these fields. */
export interface ListParameter<S extends Schema = Schema> {
  /** Tells it from a field. */
  readonly kind: 'list'
  /** The fields of one item. */
  readonly fields: S
}

/** Declares a kernel parameter that every row can loop over: `{ players: list({ x: f32, y: f32 }) }`. */
export function list<S extends Schema>(fields: S): ListParameter<S> {
  checkFields('list()', fields)
  return { kind: 'list', fields: { ...fields } }
}
