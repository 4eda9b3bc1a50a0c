/**
 * The trigger listeners of one world. What a restore does to one depends on who made it, as with core's readers:
 *
 * - Those of fixed-rate and manual groups are simulation state. They roll back, and are saved and hashed.
 * - Those of other systems before and after `Presentation` roll back and are saved. They stay out of the hash, because
 *   what they have read so far depends on the frame rate.
 * - Those of `Presentation`, and those made outside of systems, are views. They see a restore as pairs that exit and enter.
 *
 * A listener's state is kept under its system's name and its two components, so it finds its way into a fresh world.
 */
import type { ComponentType, World } from '@shoaljs/ecs-core'
import type { PairSearch } from '../search/pair-search.ts'
import { Detector } from './detector.ts'
import { BLANK, Listener, type ListenerState } from './listener.ts'
import { checkListeners, decodeListeners, encodeListeners } from './saved-listeners.ts'

/** Listeners that roll back, by key. */
class SavedListeners {
  readonly byKey = new Map<string, Listener>()
  /** Restored states whose systems are not there yet. They wait until the next physics step. */
  readonly unclaimed = new Map<string, ListenerState>()

  constructor(world: World, name: string, hashed: boolean) {
    const { byKey, unclaimed } = this
    world.addState({
      name,
      hashed,
      check: checkListeners,
      capture() {
        const states = new Map(unclaimed)
        for (const [key, listener] of byKey) states.set(key, listener.capture())
        return encodeListeners(states)
      },
      restore(data = {}) {
        const states = decodeListeners(data)
        for (const [key, listener] of byKey) listener.restore(states.get(key) ?? BLANK)
        unclaimed.clear()
        for (const [key, state] of states) if (!byKey.has(key)) unclaimed.set(key, copyOf(state))
      },
    })
  }
}

function copyOf(state: ListenerState): ListenerState {
  const { pairs, fresh, events, kinds } = state
  return { ...state, pairs: pairs.slice(), fresh: fresh.slice(), events: events.slice(), kinds: kinds.slice() }
}

/** Makes, steps and saves the listeners of one world. */
export class Listeners {
  private readonly all = new Set<Listener>()
  private readonly views = new Set<Listener>()
  /** Those of systems, by key. */
  private readonly owned = new Map<string, Listener>()
  private readonly fixed: SavedListeners
  private readonly variable: SavedListeners
  private readonly detector: Detector

  constructor(
    private readonly world: World,
    search: PairSearch,
  ) {
    this.detector = new Detector(world, search)
    this.fixed = new SavedListeners(world, 'physics2d:triggers', true)
    this.variable = new SavedListeners(world, 'physics2d:frame-triggers', false)
  }

  /** A new listener; or for a system that asks in each update, the one that it was given before. */
  open(first: ComponentType, second: ComponentType): Listener {
    const { world, all, views, owned } = this
    // This throws if another definition has the name of either, before anything is changed.
    world.query().with(first, second)
    const system = world.currentSystem
    const keyOf = (ordinal: number) => JSON.stringify([system?.name, first.name, second.name, ordinal])
    let ordinal = system?.runs ? -1 : 0
    if (ordinal === 0) while (owned.has(keyOf(ordinal))) ordinal++
    const key = keyOf(ordinal)
    const existing = owned.get(key)
    if (existing) return existing

    const saved = system?.rollsBack ? (system.fixed ? this.fixed : this.variable) : undefined
    const listener = new Listener(world, first, second, () => {
      all.delete(listener)
      views.delete(listener)
      owned.delete(key)
      saved?.byKey.delete(key)
    })
    all.add(listener)
    if (system) owned.set(key, listener)
    system?.onTeardown(() => listener.dispose())
    if (saved) {
      saved.byKey.set(key, listener)
      listener.restore(saved.unclaimed.get(key) ?? BLANK)
      saved.unclaimed.delete(key)
    } else views.add(listener)
    return listener
  }

  /** Finds this step's contacts and tells every listener. */
  step(): void {
    this.fixed.unclaimed.clear()
    this.variable.unclaimed.clear()
    this.detector.detect([...this.all], true)
  }

  /** Shows a restored world to the listeners that do not roll back. */
  restored(): void {
    this.detector.detect([...this.views], false)
  }
}
