// The unused stretches of an address space. A stretch that is given back joins its neighbours at once, found by
// their ends in two maps. Stretches are binned by the logarithm of their size, so taking one is quick however many
// there are, and small requests leave large stretches whole.

/** How many stretches of about the right size are tried before a larger one is split. */
const TRIES = 16

const binOf = (size: number) => 31 - Math.clz32(size / 16)

/** The unused stretches of an address space, in multiples of 16 bytes. */
export class FreeList {
  readonly #endOf = new Map<number, number>()
  readonly #startOf = new Map<number, number>()
  readonly #bins = Array.from({ length: 30 }, () => new Set<number>())

  /** The size of the unused stretch that ends at an address. */
  sizeBefore(end: number): number {
    return end - (this.#startOf.get(end) ?? end)
  }

  /** Takes `size` bytes and gives their address, or undefined. `thorough` tries every stretch that might fit. */
  take(size: number, thorough = false): number | undefined {
    for (let bin = binOf(size); bin < this.#bins.length; bin++) {
      let tries = thorough ? Infinity : TRIES
      for (const start of this.#bins[bin]) {
        const end = this.#endOf.get(start) as number
        if (end - start >= size) {
          this.#remove(start, end)
          if (end - start > size) this.#add(start + size, end)
          return start
        }
        if (--tries === 0) break
      }
    }
    return undefined
  }

  /** Marks `size` bytes as unused. */
  give(address: number, size: number): void {
    const start = this.#startOf.get(address) ?? address
    const end = this.#endOf.get(address + size) ?? address + size
    if (start < address) this.#remove(start, address)
    if (end > address + size) this.#remove(address + size, end)
    this.#add(start, end)
  }

  #add(start: number, end: number): void {
    this.#endOf.set(start, end)
    this.#startOf.set(end, start)
    this.#bins[binOf(end - start)].add(start)
  }

  #remove(start: number, end: number): void {
    this.#endOf.delete(start)
    this.#startOf.delete(end)
    this.#bins[binOf(end - start)].delete(start)
  }
}
