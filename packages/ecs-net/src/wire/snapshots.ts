// The layout of a snapshot packet. The server numbers replicated entities by slot, with the singletons in slot 0, and
// one tick's snapshot is one or more packets that each stand alone and cover a range of slots.
//
// After the header comes an entry for each slot with news. The usual one, a single 1, stands for the next slot, with
// baselines as old as in the previous entry and no change to what it is made of. Any other is a 0, the number of
// slots passed over, and one of the four kinds below. Rows follow, as delta.ts codes them.

import type { BitReader } from './bits.ts'
import { SNAPSHOT } from './packets.ts'

/** Like the usual entry, further on. */
export const SAME_AGES = 0
/** The ages of its baselines follow, and then a bit that is set if its list of components and the built-in rows do. */
export const NEW_AGES = 1
/** It needs no baseline: its id, its list of components and all rows follow. */
export const WHOLE = 2
/** The slot is empty. */
export const GONE = 3

/** The most replicated entities of one world. */
export const MAX_SLOTS = 2 ** 20
/** For how many ticks after a snapshot its acknowledgement counts. */
export const ACKNOWLEDGEMENT_WINDOW = 128

/** The bytes of a packet before its body, which is the part that clients can share. */
export const HEADER_SIZE = 10

/** What a client sets its clock by. Counters arrive as their low 16 bits. */
export interface ClockReport {
  /** The newest step that the client has told of, and for how many ticks the server has known it. */
  echo: number
  held: number
  /** The most by which the server's next tick was ahead of the client's step, over the packets since the last snapshot. */
  lag: number
}

/** The start of a snapshot packet. */
export interface SnapshotHeader extends ClockReport {
  /** The packet's number. */
  sequence: number
  tick: number
  /** Whether news was held back for lack of bandwidth. If not, a slot in range without an entry is unchanged. */
  partial: boolean
  /** The first slot that it covers. */
  from: number
}

/** Builds a packet around a body, which begins with `partial` and `from`. */
export function writeSnapshot(sequence: number, tick: number, clock: ClockReport, body: Uint8Array): Uint8Array {
  const packet = new Uint8Array(HEADER_SIZE + body.length)
  packet[0] = SNAPSHOT
  for (const [i, counter] of [sequence, tick, clock.echo, clock.lag].entries()) {
    packet[1 + 2 * i] = counter
    packet[2 + 2 * i] = counter >> 8
  }
  packet[9] = Math.min(clock.held, 0xff)
  packet.set(body, HEADER_SIZE)
  return packet
}

/** Reads what follows the packet's kind. */
export function readSnapshotHeader(reader: BitReader): SnapshotHeader {
  return {
    sequence: reader.bits(16),
    tick: reader.bits(16),
    echo: reader.bits(16),
    lag: reader.bits(16),
    held: reader.bits(8),
    partial: !!reader.bit(),
    from: reader.count(MAX_SLOTS),
  }
}

/** In place of the number of slots passed over, which is sent plus one, this ends the entries. */
export const END = 0
