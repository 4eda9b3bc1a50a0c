import { BUILT_IN, REPLICATED, type WireType } from '../protocol/protocol.ts'
import type { Row, Sample, State } from '../state/state.ts'
import { type BitReader, Malformed, widen } from '../wire/bits.ts'
import { DeltaCoder } from '../wire/delta.ts'
import {
  ACKNOWLEDGEMENT_WINDOW,
  END,
  GONE,
  MAX_SLOTS,
  NEW_AGES,
  readSnapshotHeader,
  SAME_AGES,
  type SnapshotHeader,
  WHOLE,
} from '../wire/snapshots.ts'

/** What is told of each entity that a snapshot speaks for. */
export interface SnapshotSink {
  /** The entity was in this state at this tick. It may be the state that it had before. */
  update(state: State, tick: number): void
  remove(id: number, tick: number): void
}

/** Reads the snapshots of one connection. A packet of an older tick than the newest counts as lost. */
export class SnapshotReceiver {
  /** The tick of the newest snapshot. */
  tick: number
  /** The newest tick of which every entity is known. */
  completeTick = Number.NEGATIVE_INFINITY
  /** The number of the newest packet. Bit `i` of `arrived` is set if the one `i` before it came. */
  newest = 0
  arrived = 0
  readonly #types: readonly WireType[]
  readonly #coder: DeltaCoder
  /** By slot: the states that the server may yet use as baselines, oldest first. */
  readonly #known: (Sample[] | undefined)[] = []
  /** How many slots the packets of the newest tick have covered, and where the last of them ends. */
  #covered = 0
  #end = -1

  constructor(types: readonly WireType[], tick: number) {
    this.#types = types
    this.#coder = new DeltaCoder(types)
    this.tick = tick - 1
  }

  /** Reads a packet. Gives its header if it is the first of its tick. */
  read(reader: BitReader, sink: SnapshotSink): SnapshotHeader | undefined {
    const header = readSnapshotHeader(reader)
    const tick = widen(header.tick, this.tick)
    const behind = this.newest - widen(header.sequence, this.newest)
    if (tick < this.tick || behind > 31 || (behind >= 0 && (this.arrived >>> behind) & 1)) return undefined
    const isFirst = tick > this.tick
    if (isFirst) {
      this.tick = tick
      this.#covered = 0
      this.#end = -1
    }
    const end = this.#readEntries(reader, header, sink)
    const isLast = reader.bit()
    reader.end()
    if (isLast && !header.partial) this.#confirm(end, this.#known.length, sink)
    if (isLast) this.#end = end
    this.#covered += end - header.from
    if (this.#covered === this.#end && !header.partial) this.completeTick = tick
    if (behind < 0) {
      this.arrived = (behind > -32 ? this.arrived << -behind : 0) | 1
      this.newest -= behind
    } else this.arrived |= 1 << behind
    return isFirst ? header : undefined
  }

  #confirm(from: number, to: number, sink: SnapshotSink): void {
    for (let slot = from; slot < Math.min(to, this.#known.length); slot++) {
      const samples = this.#known[slot]
      if (samples) sink.update(samples[samples.length - 1].state, this.tick)
    }
  }

  /** Gives the slot after the last entry. */
  #readEntries(reader: BitReader, { from, partial }: SnapshotHeader, sink: SnapshotSink): number {
    const { tick } = this
    let wholeTypes: readonly WireType[] = []
    let age = 0
    let span = 0
    this.#coder.reset()
    for (let slot = from; ; slot++) {
      let kind = SAME_AGES
      if (!reader.bit()) {
        const gap = reader.count(MAX_SLOTS)
        if (gap === END) return slot
        if (!partial) this.#confirm(slot, slot + gap - 1, sink)
        slot += gap - 1
        kind = reader.bits(2)
      }
      if (slot >= MAX_SLOTS) throw new Malformed('a slot is out of range')
      let samples = this.#known[slot]
      let state: State | undefined
      if (kind === WHOLE) {
        const id = reader.count(2 ** 31 - 1)
        if (!id !== !slot) throw new Malformed('an entity has no id')
        wholeTypes = this.#readTypes(reader, wholeTypes, id)
        state = this.#readRows(reader, id, wholeTypes, undefined, undefined, 0)
      } else if (kind !== GONE) {
        if (kind === NEW_AGES) {
          age = reader.count()
          span = reader.count()
          this.#coder.reach = span && age / span
        }
        const reshaped = kind === NEW_AGES && reader.bit()
        const base = stateAt(samples, tick - age)
        const older = span ? stateAt(samples, tick - age - span) : undefined
        const types = reshaped ? this.#readTypes(reader, base.types, base.id) : base.types
        state = this.#readRows(reader, base.id, types, base, older, reshaped ? 0 : BUILT_IN)
      }
      if (samples && samples[0].state.id !== state?.id) {
        sink.remove(samples[0].state.id, tick)
        samples = this.#known[slot] = undefined
      }
      if (!state) continue
      if (!samples) this.#known[slot] = [{ tick, state }]
      else if (samples[samples.length - 1].tick === tick) throw new Malformed('it repeats an entity')
      else remember(samples, { tick, state }, kind === WHOLE ? 0 : tick - age, tick - age - span)
      sink.update(state, tick)
    }
  }

  #readTypes(reader: BitReader, like: readonly WireType[], id: number): readonly WireType[] {
    const types = reader.bit() ? like : this.#types.filter(() => reader.bit())
    const fits = types.every(({ type }) => (type.kind === 'singleton') === !id)
    if (!fits || (id && types[0]?.index !== REPLICATED)) throw new Malformed('an entity has the wrong components')
    return types
  }

  /** Reads the rows from place `first` of the protocol on. Those before it are the baseline's. */
  #readRows(
    reader: BitReader,
    id: number,
    types: readonly WireType[],
    base: State | undefined,
    older: State | undefined,
    first: number,
  ): State {
    let rows = types === base?.types ? undefined : this.#types.map((): Row | undefined => undefined)
    for (let i = 0; i < types.length; i++) {
      const { index } = types[i]
      if (index < first) continue
      const row = this.#coder.read(reader, types[i], base?.rows[index], older?.rows[index])
      if (row !== base?.rows[index]) rows ??= base?.rows.slice()
      if (rows) rows[index] = row
    }
    return rows ? { id, types, rows } : (base as State)
  }
}

function stateAt(samples: readonly Sample[] = [], tick: number): State {
  for (let i = 0; i < samples.length; i++) if (samples[i].tick === tick) return samples[i].state
  throw new Malformed('it builds on a state that never came')
}

/** Adds a sample. Baselines only move on, and only to what was sent lately, so the rest is dropped. */
function remember(samples: Sample[], sample: Sample, baseTick: number, olderTick: number): void {
  const recent = Math.max(baseTick, sample.tick - ACKNOWLEDGEMENT_WINDOW)
  let kept = 0
  for (let i = 0; i < samples.length; i++) {
    const { tick } = samples[i]
    if (tick >= recent || tick === baseTick || tick === olderTick) samples[kept++] = samples[i]
  }
  samples[kept++] = sample
  if (kept < samples.length) samples.length = kept
}
