// Sends one client what it lacks. For each slot a track holds the two newest states that the client has acknowledged;
// an entity is sent, against those, in every snapshot until its present state is among them. So nothing is ever sent
// again as it was, and a lost packet is simply made up for by the next.
//
// If the news does not fit the bandwidth, each entity with news saves up its priority, and the richest go first.

import type { Entity } from '@shoaljs/ecs-core'
import { BUILT_IN, OWNER, PARENT, REPLICATED, type WireType } from '../protocol/protocol.ts'
import { isPredictedBy, ownerOf, type Row, type State } from '../state/state.ts'
import { out, widen } from '../wire/bits.ts'
import { DeltaCoder } from '../wire/delta.ts'
import {
  ACKNOWLEDGEMENT_WINDOW,
  END,
  GONE,
  NEW_AGES,
  SAME_AGES,
  type SnapshotHeader,
  WHOLE,
  writeSnapshotHeader,
} from '../wire/snapshots.ts'
import { type Frame, type Registry, weightOf } from './registry.ts'

/** A state older than this many ticks says nothing about an entity's present course. */
const OLDEST_COURSE = 120
/** A client acknowledges 32 packets at a time. */
const MAX_PACKETS = 24
const HEADER_BYTES = 14
/** Under a cap: the weight of a client's own entities, and of confirming that a predicted one is still at rest. */
const [OWN, AT_REST] = [100, 0.25]
const EMPTY = -1

class Track {
  /** The id that the client should have in this slot, and the tick since which it should. */
  id = EMPTY
  since = 0
  /** Whether the client may still have an entity here that is gone. */
  lingers = false
  sent: State | undefined = undefined
  base: State | undefined = undefined
  baseTick = 0
  older: State | undefined = undefined
  olderTick = 0
  weight = 0
  savings = 0
  /** About how long its next entry will be. */
  bits = 0
}

interface SentPacket {
  readonly frame: Frame
  readonly slots: readonly number[]
}

/** Says how much a client cares for an entity. */
export type Relevance = (entity: Entity) => boolean | number

/** The snapshots of one connection. */
export class SnapshotSender {
  readonly #types: readonly WireType[]
  readonly #registry: Registry
  readonly #client: number
  readonly #packetSize: number
  /** The bytes of one snapshot, and how many of them are left after what earlier ones overspent. */
  readonly #budget: number
  #credit = 0
  readonly #coder: DeltaCoder
  readonly #tracks: Track[] = []
  readonly #underWay = new Map<number, SentPacket>()
  #sequence = 0
  #acknowledged = 0
  // What the previous entry of the packet being written had.
  #nextSlot = 0
  #age = 0
  #span = 0
  #wholeTypes: readonly WireType[] = []

  constructor(types: readonly WireType[], registry: Registry, client: number, packetSize: number, budget: number) {
    this.#types = types
    this.#registry = registry
    this.#client = client
    this.#packetSize = packetSize
    this.#budget = Math.min(budget, MAX_PACKETS * packetSize)
    this.#coder = new DeltaCoder(types)
  }

  /** Takes note of the packets that have arrived. True if the client has got further, however late it says so. */
  acknowledge(newest: number, arrived: number): boolean {
    const last = widen(newest, this.#sequence)
    const news = arrived !== 0 && last > this.#acknowledged && last <= this.#sequence
    if (news) this.#acknowledged = last
    for (const [sequence, packet] of this.#underWay) {
      if (sequence > last) break
      if (last - sequence > 31 || !((arrived >>> (last - sequence)) & 1)) continue
      this.#underWay.delete(sequence)
      this.#confirm(packet)
    }
    return news
  }

  #confirm({ frame: { tick, states }, slots }: SentPacket): void {
    for (let i = 0; i < slots.length; i++) {
      const track = this.#tracks[slots[i]]
      if (tick < track.since || tick <= track.baseTick) continue
      track.lingers = false
      if (track.id === EMPTY) continue
      track.older = track.base
      track.olderTick = track.baseTick
      track.base = states[slots[i]]
      track.baseTick = tick
    }
  }

  /** The packets of one snapshot. One that is too large for the link holds a single entity. */
  write(frame: Frame, clock: Pick<SnapshotHeader, 'echo' | 'held' | 'lag'>, relevance?: Relevance): Uint8Array[] {
    const { tick } = frame
    for (const [sequence, packet] of this.#underWay) {
      if (packet.frame.tick > tick - ACKNOWLEDGEMENT_WINDOW) break
      this.#underWay.delete(sequence)
    }
    this.#credit = Math.min(0, this.#credit) + this.#budget
    const room = (this.#credit - HEADER_BYTES) * 8
    let slots: number[] = []
    const partial = this.#findNews(frame, relevance, slots) > room
    if (partial) slots = this.#choose(frame, room)
    const packets: Uint8Array[] = []
    let next = 0
    this.#nextSlot = 0
    do {
      writeSnapshotHeader({ ...clock, sequence: ++this.#sequence, tick, partial, from: this.#nextSlot })
      const end = this.#writeEntries(frame, slots, next)
      this.#underWay.set(this.#sequence, { frame, slots: end - next === slots.length ? slots : slots.slice(next, end) })
      next = end
      out.bits(0, 1)
      out.count(END)
      out.bits(+(next === slots.length), 1)
      this.#credit -= Math.ceil(out.length / 8)
      packets.push(out.finish())
    } while (next < slots.length)
    return packets
  }

  /** Brings the tracks up to date, lists the slots with news, and gives about how many bits those need. */
  #findNews({ tick, states }: Frame, relevance: Relevance | undefined, slots: number[]): number {
    const tracks = this.#tracks
    const { roots } = this.#registry
    let bits = 0
    while (tracks.length < states.length) tracks.push(new Track())
    for (let slot = 0; slot < states.length; slot++) {
      const track = tracks[slot]
      let state = states[slot]
      track.weight = 1
      if (relevance && state && slot && ownerOf(state) !== this.#client) {
        const root = states[roots[slot] === this.#registry.entities[slot] ? slot : this.#registry.slotOf(roots[slot])]
        if (!root || ownerOf(root) !== this.#client) track.weight = Math.min(+relevance(roots[slot]), 1000)
        if (!(track.weight > 0)) state = undefined
      }
      if (track.id !== (state ? state.id : EMPTY)) {
        track.id = state ? state.id : EMPTY
        track.lingers ||= !!track.sent
        track.since = tick
        track.sent = track.base = track.older = undefined
        track.bits = state ? 64 + 12 * weightOf(state) : 8
      }
      if (state ? state === track.base && state === track.sent : !track.lingers) continue
      slots.push(slot)
      bits += track.bits
    }
    return bits
  }

  /** The slots, in order, that get their turn when there is not room for all. */
  #choose({ states }: Frame, room: number): number[] {
    const tracks = this.#tracks
    const waiting: number[] = []
    for (let slot = 0; slot < states.length; slot++) {
      const track = tracks[slot]
      const state = track.id === EMPTY ? undefined : states[slot]
      let weight = track.lingers ? OWN : 0
      if (state) {
        const atRest = state === track.base && state === track.sent
        weight = track.weight * this.#registry.priorities[slot] * (ownerOf(state) === this.#client ? OWN : 1)
        if (atRest) weight *= slot && isPredictedBy(state, this.#client) ? AT_REST : 0
      }
      track.savings += weight
      if (weight) waiting.push(slot)
    }
    waiting.sort((a, b) => tracks[b].savings - tracks[a].savings)
    let count = 0
    for (let left = room; left > 0 && count < waiting.length; count++) left -= tracks[waiting[count]].bits
    return waiting.slice(0, count).sort((a, b) => a - b)
  }

  /** Writes entries from `start` on while they fit the packet, and gives the place of the first that did not. */
  #writeEntries({ tick, states }: Frame, slots: readonly number[], start: number): number {
    const limit = (this.#packetSize - 1) * 8
    this.#coder.reset()
    this.#age = this.#span = 0
    this.#wholeTypes = []
    for (let i = start; i < slots.length; i++) {
      const slot = slots[i]
      const track = this.#tracks[slot]
      const state = track.id === EMPTY ? undefined : states[slot]
      const before = out.length
      if (!state) this.#writeKind(slot, GONE)
      else if (track.base && tick - track.baseTick < 2 ** 32) this.#writeDelta(slot, track, state, tick)
      else this.#writeWhole(slot, state)
      if (out.length > limit && i > start) {
        out.length = before
        return i
      }
      this.#nextSlot = slot + 1
      track.bits = out.length - before
      track.sent = state
      track.savings = 0
    }
    return slots.length
  }

  #writeKind(slot: number, kind: number): void {
    out.bits(0, 1)
    out.count(slot - this.#nextSlot + 1)
    out.bits(kind, 2)
  }

  #writeTypes({ types, rows }: State, like: readonly WireType[]): void {
    const same = types.length === like.length && types.every((wire, i) => wire === like[i])
    out.bits(+same, 1)
    if (!same) for (const wire of this.#types) out.bits(+!!rows[wire.index], 1)
  }

  #writeWhole(slot: number, state: State): void {
    this.#writeKind(slot, WHOLE)
    out.count(state.id)
    this.#writeTypes(state, this.#wholeTypes)
    this.#wholeTypes = state.types
    for (const wire of state.types) this.#coder.write(out, wire, state.rows[wire.index] as Row, undefined, undefined)
  }

  #writeDelta(slot: number, track: Track, state: State, tick: number): void {
    const coder = this.#coder
    const base = track.base as State
    const older = tick - track.olderTick <= OLDEST_COURSE ? track.older : undefined
    const age = tick - track.baseTick
    const span = older ? track.baseTick - track.olderTick : 0
    const { rows, types } = state
    const alike =
      types === base.types &&
      rows[REPLICATED] === base.rows[REPLICATED] &&
      rows[OWNER] === base.rows[OWNER] &&
      rows[PARENT] === base.rows[PARENT]
    if (!alike || age !== this.#age || span !== this.#span) {
      this.#writeKind(slot, NEW_AGES)
      out.count(age)
      out.count(span)
      out.bits(+!alike, 1)
      if (!alike) this.#writeTypes(state, base.types)
      this.#age = age
      this.#span = span
      coder.reach = span && age / span
    } else if (slot === this.#nextSlot) out.bits(1, 1)
    else this.#writeKind(slot, SAME_AGES)
    for (let i = 0; i < types.length; i++) {
      const { index } = types[i]
      if (!alike || index >= BUILT_IN)
        coder.write(out, types[i], rows[index] as Row, base.rows[index], older?.rows[index])
    }
  }
}
