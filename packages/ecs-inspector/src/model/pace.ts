/** Keeps a recurring job to a share of all time, by resting after each run in proportion to what that took. */
export class Pace {
  readonly #share: number
  readonly #free: number
  readonly #interval: number
  #due = 0

  /** A run of up to `free` milliseconds needs no rest. Runs are at least `interval` milliseconds apart. */
  constructor({ share, free = 0, interval = 0 }: { share: number; free?: number; interval?: number }) {
    this.#share = share
    this.#free = free
    this.#interval = interval
  }

  /** Runs the job, unless it is resting. */
  run(job: () => void): void {
    const start = performance.now()
    if (start < this.#due) return
    try {
      job()
    } finally {
      const cost = performance.now() - start
      this.#due = start + Math.max(this.#interval, cost > this.#free ? cost / this.#share : 0)
    }
  }

  /** Ends the rest. */
  wake(): void {
    this.#due = 0
  }
}
