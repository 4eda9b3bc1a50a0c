/**
 * Decides when spatial queries must read the colliders again.
 *
 * In a system, a reading lasts for one run of that system, so what a system sees never depends on who else asked, or on
 * the frame rate. Writes to `Transform` are not tracked for this: that would slow down every system that moves things,
 * and one that asks a question and moves an entity by turns would read all colliders for each.
 *
 * Outside of systems there are no runs, so every query reads afresh. Only a program that asks many in a row pays for
 * tracking changes.
 */
import type { RunningSystem, World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { Collider } from '../components.ts'

const READINGS_BEFORE_TRACKING = 8

/** Knows whether the latest reading still stands. */
export class Freshness {
  private expired = true
  private system: RunningSystem | undefined
  private runs = 0
  private count = 0
  /** Readings outside of systems since the last physics step. */
  private looseReadings = 0
  private tracking = false
  private unsubscribe: (() => void) | undefined
  private readonly colliders
  private readonly changed

  constructor(private readonly world: World) {
    this.colliders = world.query(Transform, Collider)
    this.changed = this.colliders.changed(Transform, Collider)
  }

  /** Ends the latest reading. */
  expire(): void {
    this.expired = true
    this.unsubscribe?.()
    this.unsubscribe = undefined
  }

  /** Notes a physics step. */
  stepped(): void {
    this.expire()
    this.looseReadings = 0
  }

  /** Whether the colliders must be read now. If so, the caller does. */
  needsReading(): boolean {
    const system = this.world.currentSystem
    const { count } = this.colliders
    const unchanged = system ? system.runs === this.runs : this.tracking && this.changed.isEmpty
    if (!this.expired && unchanged && system === this.system && count === this.count) return false
    this.expired = false
    this.system = system
    this.runs = system?.runs ?? 0
    this.count = count
    // The count tells of colliders that went, unless as many came. The observer is gone again after the first of those.
    this.unsubscribe ??= this.world.onAdd(Collider, () => this.expire())
    if (system) return true
    this.tracking ||= ++this.looseReadings > READINGS_BEFORE_TRACKING
    if (this.tracking) this.changed.eachChunk(() => {})
    return true
  }
}
