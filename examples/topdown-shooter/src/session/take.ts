import type { Snapshot } from '@shoaljs/ecs-core'
import type { InputRecorder, InputRecording } from '@shoaljs/ecs-render-pixi/headless'
import { Life } from '../simulation/components.ts'
import type { Game } from '../simulation/index.ts'
import { REPLAY_TAIL, steps } from '../simulation/tuning.ts'

/** One life on record. Since the game is deterministic, its first state and the keys of each step are all it takes. */
export class Take {
  readonly #game: Game
  readonly #start: Snapshot
  #keys: InputRecording
  #recorder: InputRecorder

  /** Starts recording from the game as it is. */
  constructor(game: Game) {
    this.#game = game
    this.#start = game.world.snapshot()
    this.#keys = { version: 1, lastTick: game.world.time.tick, steps: [] }
    this.#recorder = game.input.record()
  }

  /** Stops recording, so that the world can be used for something else. */
  pause(): void {
    const { world } = this.#game
    const { ended } = world.getSingleton(Life)
    const lastTick = ended ? Math.min(world.time.tick, ended + steps(REPLAY_TAIL)) : world.time.tick
    const latest = this.#recorder.stop().steps
    // Steps that were rewound and played again, as in the inspector, replace the earlier ones.
    const earlier = this.#keys.steps.filter(({ tick }) => tick < (latest[0]?.tick ?? Infinity))
    this.#keys = { version: 1, lastTick, steps: [...earlier, ...latest] }
  }

  /** Records on, once the world is back where `pause` left it. */
  resume(): void {
    this.#recorder = this.#game.input.record()
  }

  /** Rewinds the world, and feeds its steps what was recorded. */
  play(): void {
    this.#game.world.restore(this.#start)
    this.#game.input.replay(this.#keys)
  }
}
