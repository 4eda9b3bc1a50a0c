import type { Image } from '../storage/image.ts'

/** A copy of a world's state in memory, from `world.snapshot`. It can be restored any number of times. */
export class Snapshot {
  /** @internal */
  image!: Image
  /** @internal */
  readonly memory: ArrayBuffer[] = []

  /** The memory that its numbers take up. */
  get byteLength(): number {
    return this.memory.reduce((sum, buffer) => sum + buffer.byteLength, 0)
  }
}
