// The differences between one frame's states and the baselines that clients have. Most clients have the same few
// baselines, so each difference is worked out once, and laid out flat for the coder to run through for every client.
//
// A slot has a chain of records in one array. A record is the place of the next, the ages of its baselines, its kind,
// the place of its end, and then its rows as `appendRow` lays them out.

import { BUILT_IN, OWNER, PARENT, REPLICATED } from '../protocol/protocol.ts'
import type { Row, State } from '../state/state.ts'
import { appendRow } from '../wire/delta.ts'
import type { Frame } from './frame.ts'

/** The places within a record. */
export const [NEXT, AGE, SPAN, KIND, END_AT, ROWS] = [0, 1, 2, 3, 4, 5]
/** The kinds of record: of the same make-up as its baseline, of another, or without one. */
export const [ALIKE, RESHAPED, UNRELATED] = [0, 1, 2]

/** The differences of the newest frame. */
export class Differences {
  /** Place 0 is unused, so that 0 can end a chain. */
  readonly data: number[] = [0]
  readonly #frames: readonly Frame[]
  #heads = new Int32Array(0)

  constructor(frames: readonly Frame[]) {
    this.#frames = frames
  }

  /** Starts over, for a new frame. */
  reset(slots: number): void {
    this.data.length = 1
    this.#heads = this.#heads.length < slots ? new Int32Array(slots * 2) : this.#heads.fill(0)
  }

  /** A slot's state, `age` ticks before the newest frame, unless that is forgotten. */
  stateAt(slot: number, age: number): State | undefined {
    const frames = this.#frames
    const tick = frames[frames.length - 1].tick - age
    let place = frames.length - 1
    while (place && frames[place].tick > tick) place--
    return frames[place].changedAt[slot] <= tick ? frames[place].states[slot] : undefined
  }

  /** The place of the record for a slot whose baseline is `age` ticks old, and the one before it `span` more. 0 is none. */
  find(slot: number, age: number, span: number): number {
    const { data } = this
    for (let at = this.#heads[slot]; at; at = data[at + NEXT]) {
      if (data[at + AGE] === age && data[at + SPAN] === span) return at
    }
    return this.#add(slot, age, span)
  }

  #add(slot: number, age: number, span: number): number {
    const { data } = this
    const at = data.length
    const { rows, types } = this.stateAt(slot, 0) as State
    const base = age ? this.stateAt(slot, age) : undefined
    const older = base && span ? this.stateAt(slot, age + span) : undefined
    const isAlike =
      types === base?.types &&
      rows[REPLICATED] === base.rows[REPLICATED] &&
      rows[OWNER] === base.rows[OWNER] &&
      rows[PARENT] === base.rows[PARENT]
    data.push(this.#heads[slot], age, span, isAlike ? ALIKE : base ? RESHAPED : UNRELATED, 0)
    for (const wire of types) {
      const { index } = wire
      if (isAlike && index < BUILT_IN) continue
      appendRow(data, wire, rows[index] as Row, base?.rows[index], older?.rows[index], span && age / span)
    }
    data[at + END_AT] = data.length
    this.#heads[slot] = at
    return at
  }
}
