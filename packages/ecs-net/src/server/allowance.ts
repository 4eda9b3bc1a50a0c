/** How many seconds' worth may be used at once, as when a network lets go of what it held up. */
const BURST = 4

/** A limit on how often something may happen. */
export class Allowance {
  readonly #rate: number
  #left: number
  #gameTime: number
  #realTime = performance.now()

  constructor(perSecond: number, gameTime: number) {
    this.#rate = perSecond
    this.#left = perSecond * BURST
    this.#gameTime = gameTime
  }

  /** Uses up one, if there is one. It refills by the faster clock, so a server that falls behind blames nobody. */
  take(gameTime: number): boolean {
    if (this.#rate === Number.POSITIVE_INFINITY) return true
    const realTime = performance.now()
    const seconds = Math.max(gameTime - this.#gameTime, (realTime - this.#realTime) / 1000)
    // A clock that moves in steps must not have its step counted on top of the other's time in between.
    this.#gameTime = Math.min(this.#gameTime + seconds, gameTime + BURST)
    this.#realTime = realTime
    this.#left = Math.min(this.#left + seconds * this.#rate, this.#rate * BURST)
    if (this.#left < 1) return false
    this.#left--
    return true
  }
}
