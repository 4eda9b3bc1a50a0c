import { resized } from '../schema/column.ts'

/** What sets an entity's bit: gaining the component; also writes to it; or those and losing it. */
export type Tracks = 'added' | 'changed' | 'index'

/**
 * The entities for which one component has news for one reader, as a bit for each slot. Going by slot
 * means that nothing needs to follow an entity when its row moves. A second level has a bit for each
 * word of the first, so finding a few entities among a million reads about a thousand words.
 */
export class Tracker {
  #bits = new Int32Array(0)
  #summary = new Int32Array(0)
  /** Writes made by this system or query are no news to it. */
  reader: object | undefined = undefined

  /** `rollsBack`: whether a restore brings back its bits, instead of showing as changes. */
  constructor(
    readonly tracks: Tracks,
    readonly rollsBack: boolean,
  ) {}

  mark(slot: number): void {
    const word = slot >> 5
    if (word >= this.#bits.length) {
      const length = (word >> 4) + 1
      this.#bits = resized(this.#bits, length * 32, this.#bits.length)
      this.#summary = resized(this.#summary, length, this.#summary.length)
    }
    this.#bits[word] |= 1 << slot
    this.#summary[word >> 5] |= 1 << word
  }

  /** The entity in this slot has lost the component, which is news to an index alone. */
  lose(slot: number): void {
    if (this.tracks === 'index') this.mark(slot)
    else if (slot >> 5 < this.#bits.length) this.#bits[slot >> 5] &= ~(1 << slot)
  }

  has(slot: number): boolean {
    return slot >> 5 < this.#bits.length && (this.#bits[slot >> 5] & (1 << slot)) !== 0
  }

  /** Visits the marked slots in rising order, and forgets them if `clear`. `visit` must not mark. */
  scan(visit: ((slot: number) => void) | undefined, clear: boolean): void {
    const bits = this.#bits
    const summary = this.#summary
    for (let i = 0; i < summary.length; i++) {
      let words = summary[i]
      if (!words) continue
      if (clear) summary[i] = 0
      for (; words; words &= words - 1) {
        const word = i * 32 + 31 - Math.clz32(words & -words)
        if (visit) for (let rest = bits[word]; rest; rest &= rest - 1) visit(word * 32 + 31 - Math.clz32(rest & -rest))
        if (clear) bits[word] = 0
      }
    }
  }
}
