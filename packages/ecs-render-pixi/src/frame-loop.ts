import type { World } from '@shoaljs/ecs-core'
import { badArgument } from './arguments.ts'
import type { WorldInput } from './input/input.ts'

/** A frame that took longer, in seconds, counts as this long: the game slows down and does not jump. */
const LONGEST_FRAME = 0.25

/** Turns the time between the display's frames into updates of a world. */
export class FrameLoop {
  private isPaused = false
  private scale = 1
  private wasAway = true
  private readonly world: World
  private readonly input: WorldInput

  constructor(world: World, input: WorldInput) {
    this.world = world
    this.input = input
  }

  get paused(): boolean {
    return this.isPaused
  }
  set paused(value) {
    if (this.isPaused && !value) this.input.dropPresses(true)
    this.isPaused = Boolean(value)
  }

  get timeScale(): number {
    return this.scale
  }
  set timeScale(value) {
    if (!(Number.isFinite(value) && value >= 0)) throw badArgument('renderer.timeScale', value, 'a number from 0 up')
    if (this.scale === 0 && value > 0) this.input.dropPresses(false)
    this.scale = value
  }

  /** Makes the next frame take no time, as after the page was hidden. */
  skipGap(): void {
    this.wasAway = true
  }

  /** The seconds that a frame counts for. */
  measure(milliseconds: number): number {
    const dt = this.wasAway ? 0 : Math.min(Math.max(milliseconds / 1000, 0), LONGEST_FRAME)
    this.wasAway = false
    return dt
  }

  update(dt: number): void {
    if (!this.isPaused) this.world.update(dt * this.scale)
  }
}
