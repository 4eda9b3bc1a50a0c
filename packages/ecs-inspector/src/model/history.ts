import type { Snapshot, World } from '@shoaljs/ecs-core'
import { memoryOf, tablesOf } from '@shoaljs/ecs-core/inspect'
import { formatBytes } from './text.ts'

/** Ten seconds, at one for each step. */
const MOST_MOMENTS = 600

interface Moment {
  readonly snapshot: Snapshot
  readonly bytes: number
}

/** About what a snapshot would take up, with the references to strings and objects that `byteLength` leaves out. */
function sizeOf(world: World): number {
  const { buffers, handles } = memoryOf(world)
  const rows = tablesOf(world).reduce((sum, table) => sum + (table.byteLength * table.count) / (table.capacity || 1), 0)
  return rows + buffers + handles
}

/** The recent past of a world, as snapshots that together stay within a budget. The oldest make room. */
export class History {
  /** The moment that the world is at, or has run on from. */
  position = -1
  bytes = 0
  /** Why the latest moment was not recorded, if it was not. */
  obstacle = ''
  readonly #moments: Moment[] = []

  constructor(
    readonly world: World,
    readonly budget: number,
  ) {
    if (!budget) this.obstacle = 'Rewinding is switched off.'
  }

  get length(): number {
    return this.#moments.length
  }

  /** Adds the present, in place of all moments after `position`. */
  record(): void {
    if (!this.budget) return
    const moments = this.#moments
    const size = sizeOf(this.world)
    this.obstacle = ''
    let spare = this.#drop(this.position + 1, moments.length)
    while (moments.length && (moments.length >= MOST_MOMENTS || this.bytes + size > this.budget))
      spare = this.#drop(0, 1)
    if (size <= this.budget) this.#capture(size, spare)
    // The state of plug-ins, and the slack in reused memory, show only now.
    while (this.bytes > this.budget) this.#drop(0, 1)
    if (!moments.length)
      this.obstacle ||= `One moment takes more than rewindBytes, which is ${formatBytes(this.budget)}.`
    this.position = moments.length - 1
  }

  /** Puts the world back, or forward again, to a moment. */
  seek(position: number): void {
    this.world.restore(this.#moments[position].snapshot)
    this.position = position
  }

  #capture(size: number, spare: Snapshot | undefined): void {
    try {
      // Memory left over from a far larger world would crowd out the other moments.
      const snapshot = this.world.snapshot(spare && spare.byteLength <= 2 * size ? spare : undefined)
      const bytes = Math.max(size, snapshot.byteLength)
      this.#moments.push({ snapshot, bytes })
      this.bytes += bytes
    } catch (error) {
      // The game's own command buffers may hold commands, and a plug-in's capture may throw. Neither must end the frame.
      this.obstacle = error instanceof Error ? error.message : String(error)
    }
  }

  /** Drops some moments, and gives a snapshot that can be overwritten. */
  #drop(start: number, count: number): Snapshot | undefined {
    const dropped = this.#moments.splice(start, count)
    this.bytes = this.#moments.length ? dropped.reduce((left, { bytes }) => left - bytes, this.bytes) : 0
    return dropped[0]?.snapshot
  }
}
