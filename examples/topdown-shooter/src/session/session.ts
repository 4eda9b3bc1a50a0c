import { ShoalError, type Snapshot } from '@shoaljs/ecs-core'
import { load, save } from '@shoaljs/ecs-core/save'
import type { Game } from '../simulation/index.ts'
import { SAVED_TYPES } from '../simulation/saved-types.ts'
import type { Store } from './store.ts'
import { Take } from './take.ts'

const reasonOf = (error: unknown) => (error instanceof Error && (error.message || error.name)) || String(error)

/** What a player does to a game from outside its steps: restarts, quick saves and replays. Call it between frames. */
export class Session {
  readonly game: Game
  readonly #store: Store
  readonly #key: string
  #take: Take
  #previous: Take | undefined
  /** The game that waits while a replay shows. */
  #waiting: Snapshot | undefined

  constructor(game: Game, store: Store) {
    this.game = game
    this.#store = store
    this.#key = `topdown-shooter horde=${game.horde}`
    this.#take = new Take(game)
  }

  /** True from `startReplay` until `stopReplay`, also when the replay has run out. */
  get isReplaying(): boolean {
    return this.#waiting !== undefined
  }

  restart(): void {
    this.#beginTake(() => this.game.restart())
  }

  /** Shows the last life that has ended, or if none has, this one so far. */
  startReplay(): void {
    if (this.#waiting) return
    const { world, status } = this.game
    this.#take.pause()
    this.#waiting = world.snapshot()
    const take = status.hp > 0 && this.#previous ? this.#previous : this.#take
    take.play()
  }

  /** Puts the game back as it was before the replay. */
  stopReplay(): void {
    if (!this.#waiting) return
    this.game.input.stopReplay()
    this.game.world.restore(this.#waiting)
    this.#waiting = undefined
    this.#take.resume()
  }

  /** Gives a message for the player. If it fails, the earlier save stays. */
  async quickSave(): Promise<string> {
    if (this.isReplaying) return 'Not saved: this is a replay.'
    if (this.game.status.hp <= 0) return 'Not saved: this life is over.'
    try {
      await this.#store.set(this.#key, save(this.game.world))
      return 'Saved.'
    } catch (error) {
      const isFull = error instanceof Error && error.name === 'QuotaExceededError'
      return `Not saved: ${isFull ? "the browser's storage is full." : reasonOf(error)}`
    }
  }

  /** Gives a message for the player. If it fails, the game and the save stay as they are. */
  async quickLoad(): Promise<string> {
    try {
      const bytes = await this.#store.get(this.#key)
      if (bytes === undefined) return 'Nothing to load. K saves the game.'
      this.#beginTake(() => load(this.game.world, bytes, { types: SAVED_TYPES }))
      return 'Loaded.'
    } catch (error) {
      const isDamaged = error instanceof ShoalError
      return `Not loaded: ${isDamaged ? 'the save is damaged, or from another version of the game.' : reasonOf(error)}`
    }
  }

  /** Replaces the game, and records from there. If `replace` throws, the recording goes on. */
  #beginTake(replace: () => void): void {
    this.stopReplay()
    this.#take.pause()
    try {
      replace()
    } catch (error) {
      this.#take.resume()
      throw error
    }
    this.#previous = this.#take
    this.#take = new Take(this.game)
  }
}
