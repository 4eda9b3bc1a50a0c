import type { ColliderSet } from '../collider-set.ts'
import { Bands } from './bands.ts'
import type { PairSink } from './cell-hash.ts'
import { ListGrid } from './list-grid.ts'
import { StampGrid } from './stamp-grid.ts'

/** The broad phase: finds the colliders whose bounds meet, band by band. It keeps only its memory between runs. */
export class PairSearch {
  private readonly bands = new Bands()
  private readonly within = new ListGrid()
  private readonly between = new StampGrid()
  private readonly cellSize: number

  /** No cell is smaller than `cellSize`. */
  constructor(cellSize: number) {
    this.cellSize = cellSize
  }

  /** The steps that the latest run took, which tests hold against the number of colliders. */
  get work(): number {
    return this.within.work + this.between.work
  }

  /**
   * Hands `sink` once, in no fixed order, every pair whose bounds, layers and roles meet. Some pairs whose layers or
   * roles do not may be among them.
   */
  run(colliders: ColliderSet, sink: PairSink): void {
    const { bands, within, between, cellSize } = this
    within.work = between.work = 0
    bands.split(colliders)
    const { list, members } = bands
    for (let i = 0; i < list.length; i++) {
      const band = list[i]
      if (band.count > 1 && bands.meet(band, band)) within.search(colliders, members, band, cellSize, sink)
      for (let j = i + 1; j < list.length; j++) if (bands.meet(band, list[j])) between.addTargets(members, list[j])
      between.search(colliders, members, band, cellSize, sink)
    }
  }
}
