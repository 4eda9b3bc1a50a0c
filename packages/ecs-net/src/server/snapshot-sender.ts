// Sends one client what it lacks. For each slot a track holds the ticks of the two newest states that the client has
// acknowledged; an entity is sent, against those, in every snapshot until its present state is among them. So nothing
// is ever sent again as it was, and a lost packet is simply made up for by the next.
//
// If the news does not fit the bandwidth, each entity with news saves up its priority, and the richest go first.
//
// This runs for every client and entity, so tracks are plain numbers in one array, and it seldom looks at a state.

import type { Entity } from '@shoaljs/ecs-core'
import { isPredictedBy, ownerOf, type State } from '../state/state.ts'
import { widen } from '../wire/bits.ts'
import { ACKNOWLEDGEMENT_WINDOW, type ClockReport, HEADER_SIZE, writeSnapshot } from '../wire/snapshots.ts'
import { EMPTY, type Frame } from './frame.ts'
import { type Registry, weightOf } from './registry.ts'
import type { Encoding } from './snapshot-encoder.ts'

/** A state older than this many ticks says nothing about an entity's present course. Frames are kept for longer. */
const OLDEST_COURSE = 120
/** A client acknowledges 32 packets at a time. */
const MAX_PACKETS = 24
/** Under a cap: the weight of a client's own entities, and of confirming that a predicted one is still at rest. */
const [OWN, AT_REST] = [100, 0.25]

// The fields of a track.
/** The id that the client should have in this slot, and the tick since which it should. */
const ID = 0
const SINCE = 1
/** The ticks of the baselines, or 0. */
const BASE = 2
const OLDER = 3
/** 1 if the client may have an entity in this slot. */
const OCCUPIED = 4
const WEIGHT = 5
const SAVINGS = 6
/** About how long its next entry will be. */
const BITS = 7
const TRACK = 8

interface SentPacket {
  readonly tick: number
  readonly slots: Int32Array
}

/** Says how much a client cares for an entity. */
export type Relevance = (entity: Entity) => boolean | number

/** The slots that the snapshot being written lists, and their records. */
let listed = new Int32Array(0)
let listedRecords = new Int32Array(0)

/** The snapshots of one connection. */
export class SnapshotSender {
  readonly #registry: Registry
  readonly #client: number
  readonly #packetSize: number
  /** The bytes of one snapshot, and how many of them are left after what earlier ones overspent. */
  readonly #budget: number
  #credit = 0
  #tracks = new Float64Array(0)
  readonly #underWay = new Map<number, SentPacket>()
  #sequence = 0
  #acknowledged = 0
  /** How many slots are listed. */
  #count = 0

  constructor(registry: Registry, client: number, packetSize: number, budget: number) {
    this.#registry = registry
    this.#client = client
    this.#packetSize = packetSize
    this.#budget = Math.min(budget, MAX_PACKETS * packetSize)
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

  #confirm({ tick, slots }: SentPacket): void {
    const tracks = this.#tracks
    for (let i = 0; i < slots.length; i++) {
      const at = slots[i] * TRACK
      if (tick < tracks[at + SINCE] || tick <= tracks[at + BASE]) continue
      if (tracks[at + ID] === EMPTY) tracks[at + OCCUPIED] = 0
      tracks[at + OLDER] = tracks[at + BASE]
      tracks[at + BASE] = tick
    }
  }

  /** The packets of the newest frame's snapshot. One that is too large for the link holds a single entity. */
  write(frame: Frame, clock: ClockReport, relevance?: Relevance): Uint8Array[] {
    const { tick } = frame
    for (const [sequence, packet] of this.#underWay) {
      if (packet.tick > tick - ACKNOWLEDGEMENT_WINDOW) break
      this.#underWay.delete(sequence)
    }
    this.#reserve(frame.ids.length)
    this.#credit = Math.min(0, this.#credit) + this.#budget
    const room = (this.#credit - HEADER_SIZE) * 8
    const partial = this.#findNews(frame, relevance) > room
    if (partial) this.#choose(frame, room)
    let encoding = this.#encode(tick, partial)
    // Sizes are guessed from the last entries. If that was far out, the debt would silence the snapshots to come.
    const size = encoding.bodies.reduce((sum, { bytes }) => sum + bytes.length, 0)
    if (encoding.slots.length > 1 && size > this.#credit + this.#budget) {
      this.#choose(frame, room)
      encoding = this.#encode(tick, true)
    }
    const { slots, bodies } = encoding
    const tracks = this.#tracks
    for (let i = 0; i < slots.length; i++) {
      const at = slots[i] * TRACK
      tracks[at + OCCUPIED] = 1
      tracks[at + SAVINGS] = 0
    }
    return bodies.map((body) => {
      this.#underWay.set(++this.#sequence, { tick, slots: body.slots })
      this.#credit -= HEADER_SIZE + body.bytes.length
      return writeSnapshot(this.#sequence, tick, clock, body.bytes)
    })
  }

  /** Encodes the listed slots against their baselines, and notes how long each came out. */
  #encode(tick: number, partial: boolean): Encoding {
    const { encoder } = this.#registry
    const tracks = this.#tracks
    const slots = listed.subarray(0, this.#count)
    const records = listedRecords.subarray(0, this.#count)
    for (let i = 0; i < slots.length; i++) {
      const at = slots[i] * TRACK
      const base = tracks[at + BASE]
      const older = tracks[at + OLDER]
      const age = base && tick - base < 2 ** 30 ? (tick - base) | 0 : 0
      const span = older && tick - older <= OLDEST_COURSE ? (base - older) | 0 : 0
      records[i] = tracks[at + ID] === EMPTY ? 0 : encoder.differences.find(slots[i], age, span)
    }
    const encoding = encoder.encode({ slots, records, partial, packetSize: this.#packetSize })
    for (let i = 0; i < slots.length; i++) tracks[slots[i] * TRACK + BITS] = encoding.bits[i]
    return encoding
  }

  #reserve(slots: number): void {
    if (listed.length < slots) {
      listed = new Int32Array(slots * 2)
      listedRecords = new Int32Array(slots * 2)
    }
    const old = this.#tracks
    if (old.length >= slots * TRACK) return
    this.#tracks = new Float64Array(Math.ceil(slots * 1.25) * TRACK)
    this.#tracks.set(old)
    for (let at = old.length; at < this.#tracks.length; at += TRACK) this.#tracks[at + ID] = EMPTY
  }

  #weigh({ states }: Frame, slot: number, relevance: Relevance): number {
    const registry = this.#registry
    const root = registry.roots[slot]
    const top = states[root === registry.entities[slot] ? slot : registry.slotOf(root)]
    const isOwn = ownerOf(states[slot] as State) === this.#client || (top && ownerOf(top) === this.#client)
    return isOwn ? 1 : Math.min(+relevance(root), 1000)
  }

  /** Brings the tracks up to date, lists the slots with news, and gives about how many bits those need. */
  #findNews(frame: Frame, relevance: Relevance | undefined): number {
    const { tick, ids, changedAt } = frame
    const tracks = this.#tracks
    const slots = listed
    let bits = 0
    let count = 0
    for (let slot = 0, at = 0; slot < ids.length; slot++, at += TRACK) {
      const weight = relevance && ids[slot] > 0 ? this.#weigh(frame, slot, relevance) : 1
      const id = weight > 0 ? ids[slot] : EMPTY
      tracks[at + WEIGHT] = weight
      if (tracks[at + ID] !== id) {
        tracks[at + ID] = id
        tracks[at + SINCE] = tick
        tracks[at + BASE] = tracks[at + OLDER] = 0
        tracks[at + BITS] = id === EMPTY ? 8 : 64 + 12 * weightOf(frame.states[slot] as State)
      }
      if (id === EMPTY ? !tracks[at + OCCUPIED] : tracks[at + BASE] >= changedAt[slot]) continue
      slots[count++] = slot
      bits += tracks[at + BITS]
    }
    this.#count = count
    return bits
  }

  /** Lists the slots that get their turn when there is not room for all. */
  #choose({ states, changedAt }: Frame, room: number): void {
    const tracks = this.#tracks
    const waiting: number[] = []
    for (let slot = 0, at = 0; slot < states.length; slot++, at += TRACK) {
      let weight = tracks[at + OCCUPIED] * OWN
      if (tracks[at + ID] !== EMPTY) {
        const state = states[slot] as State
        weight = tracks[at + WEIGHT] * this.#registry.priorities[slot] * (ownerOf(state) === this.#client ? OWN : 1)
        if (tracks[at + BASE] >= changedAt[slot]) weight *= slot && isPredictedBy(state, this.#client) ? AT_REST : 0
      }
      tracks[at + SAVINGS] += weight
      if (weight) waiting.push(slot)
    }
    waiting.sort((a, b) => tracks[b * TRACK + SAVINGS] - tracks[a * TRACK + SAVINGS])
    let count = 0
    for (let left = room; left > 0 && count < waiting.length; count++) {
      listed[count] = waiting[count]
      left -= tracks[waiting[count] * TRACK + BITS]
    }
    listed.subarray(0, count).sort()
    this.#count = count
  }
}
