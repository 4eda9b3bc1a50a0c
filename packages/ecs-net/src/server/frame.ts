import type { State } from '../state/state.ts'

/** In place of the id of a slot without a state. */
export const EMPTY = -1

/** All states at one tick, by slot. */
export interface Frame {
  readonly tick: number
  readonly states: readonly (State | undefined)[]
  /** Each state's id, or `EMPTY`. */
  readonly ids: Int32Array
  /** The tick of the first frame that had each state. */
  readonly changedAt: Float64Array
}
