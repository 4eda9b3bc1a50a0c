/** Listeners' state as plug-in state: one entry for each field of each listener, named `key/field`. */
import { type Entity, type StateData, slotOf } from '@shoaljs/ecs-core'
import { ENTER, EXIT } from './event-log.ts'
import { BLANK, type ListenerState } from './listener.ts'

const FIELDS = Object.keys(BLANK) as (keyof ListenerState)[]

/** Flattens the states, in an order that does not depend on when the listeners were made. */
export function encodeListeners(states: Map<string, ListenerState>): StateData {
  const sorted = [...states].sort(([a], [b]) => (a < b ? -1 : 1))
  return Object.fromEntries(sorted.flatMap(([key, state]) => FIELDS.map((field) => [`${key}/${field}`, state[field]])))
}

/** The states in `data`, by key. They share its arrays. */
export function decodeListeners(data: StateData): Map<string, ListenerState> {
  const states = new Map<string, ListenerState>()
  for (const name of Object.keys(data)) {
    const key = name.slice(0, Math.max(0, name.lastIndexOf('/')))
    if (states.has(key)) continue
    const fields = FIELDS.map((field) => [field, data[`${key}/${field}`]])
    states.set(key, Object.fromEntries(fields) as ListenerState)
  }
  return states
}

/** What is wrong with data from a file, if anything. */
export function checkListeners(data: StateData): string | undefined {
  for (const [key, { pairs, fresh, events, kinds, asked, peak }] of decodeListeners(data)) {
    const wrong = (what: string) => `the trigger listener ${key} has ${what}`
    if (!arePairs(pairs, fresh) || fresh.some((flag) => flag > 1) || !areSorted(pairs)) return wrong('damaged pairs')
    if (!arePairs(events, kinds) || kinds.some((kind) => kind !== ENTER && kind !== EXIT))
      return wrong('damaged events')
    if (!Number.isInteger(asked) || asked < 0 || asked > 7 || !Number.isInteger(peak) || peak < fresh.length) {
      return wrong('damaged counters')
    }
  }
  return undefined
}

function arePairs(handles: unknown, flags: unknown): boolean {
  if (!(handles instanceof Float64Array && flags instanceof Uint8Array)) return false
  return handles.length === flags.length * 2 && handles.every((handle) => Number.isSafeInteger(handle) && handle > 0)
}

function areSorted(pairs: Float64Array): boolean {
  for (let at = 2; at < pairs.length; at += 2) {
    const ahead = (side: number) => slotOf(pairs[at + side] as Entity) - slotOf(pairs[at + side - 2] as Entity)
    if ((ahead(0) || ahead(1)) <= 0) return false
  }
  return true
}
