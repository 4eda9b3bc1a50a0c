// A client counts its own steps, and keeps two ticks at offsets from that count: the one that it predicts, far enough
// ahead that its input reaches the server just in time, and the one at which it shows interpolated entities, far
// enough behind that a later snapshot has usually come. Both offsets are measured against the count and not against
// each other, so correcting one never disturbs the next measurement.

import { widen } from '../wire/bits.ts'
import { VIEW_STEPS } from '../wire/inputs.ts'
import type { SnapshotHeader } from '../wire/snapshots.ts'

/** Ticks to spare, so that an input is still in time after two lost packets. */
const MARGIN = 2
/** An error of more ticks than this is jumped over. */
const JUMP = 30
/** A lead that is too long by no more than this is left alone. */
const TOLERANCE = 3
const SAMPLES = 40

/** The recent measurements of a delay. */
class Delays {
  #samples: number[] = []
  /** What nearly all of them stay within. One late packet does not move it, but three in a row do. */
  value = 0

  add(sample: number): void {
    const samples = this.#samples
    if (samples.push(sample) > SAMPLES) samples.shift()
    const latest = samples.slice(-3)
    // After a long hitch, the old samples describe a time that is over.
    if (Math.max(...latest) < this.value - JUMP) this.#samples = latest
    const sorted = this.#samples.toSorted((a, b) => a - b)
    this.value = Math.max(sorted[Math.floor(sorted.length * 0.9)], Math.min(...latest))
  }
}

/** The time of one connection. */
export class Clock {
  /** The tick at which interpolated entities are shown. It has a fraction. */
  viewTick: number
  /** The round trip, in ticks. */
  roundTrip: number
  readonly #viewDelay: number
  /** By how much the server's next tick is ahead of a step whose packet arrives. */
  readonly #up = new Delays()
  /** By how much a step is ahead of the snapshot that arrives in it. */
  readonly #down = new Delays()
  #skippedAt = 0

  /** Starts from a welcome that answers step `sentAt`, which the server got after `tick`. */
  constructor(step: number, sentAt: number, tick: number, viewDelay: number) {
    this.#viewDelay = viewDelay
    this.#up.add(tick + 1 - sentAt)
    this.#down.add(step - tick)
    this.roundTrip = step - sentAt
    this.viewTick = tick - viewDelay
  }

  /** Learns from the first packet of a snapshot. */
  measure(step: number, tick: number, { echo, held, lag }: SnapshotHeader): void {
    this.#up.add(widen(lag, this.#up.value))
    this.#down.add(step - tick)
    this.roundTrip += (Math.max(0, step - widen(echo, step) - held) - this.roundTrip) / 8
  }

  /** The tick that a step should predict. */
  idealTick(step: number): number {
    return step + this.#up.value + MARGIN
  }

  /**
   * How many ticks a step should run after `tick`: usually 1, or 0 or more to get back on time. Nothing if it should
   * jump. Standing still is put off while the player has just done something, which would be felt.
   */
  pace(step: number, tick: number, hasNewInput: boolean): number | undefined {
    const behind = this.idealTick(step) - (tick + 1)
    if (Math.abs(behind) > JUMP) return undefined
    if (behind > 0) return 1 + Math.ceil(behind / 4)
    const ahead = -behind - TOLERANCE
    if (ahead <= (hasNewInput ? 2 * TOLERANCE : 0) || step - this.#skippedAt < 4) return 1
    this.#skippedAt = step
    return 0
  }

  /** Moves the view on by a step, a little faster or slower if it is off. */
  advanceView(step: number): void {
    const error = step - this.#down.value - this.#viewDelay - (this.viewTick + 1)
    const nudge = Math.abs(error) < 1 ? 0 : Math.max(-8, Math.min(8, Math.trunc(error))) / VIEW_STEPS
    this.viewTick += 1 + (Math.abs(error) > JUMP ? Math.round(error) : nudge)
  }
}
