// A goal turns the medians of a case, by entrant, into one figure, with the target that it should reach.

/** The ECS libraries that Shoal is compared with: their names, and their files in `libraries/`. */
export const PEERS = { bitECS: 'bitecs', koota: 'koota', miniplex: 'miniplex', oecs: 'oecs', piecs: 'piecs' }

/** Every peer's entry in a case. */
export const peers = (entry, options) =>
  Object.entries(PEERS).map(([name, library]) => ({ name, library, entry, options }))

/** How many times as fast `ours` is as the fastest of `rivals`. */
export const faster =
  (ours, rivals = Object.keys(PEERS), atLeast = undefined) =>
  (medians) => {
    const best = rivals.reduce((a, b) => (medians[b] < medians[a] ? b : a))
    const among = rivals.length > 1 ? `, the fastest of ${rivals.length}` : ''
    const target = atLeast && { atLeast }
    return { label: `Speed of ${ours} over ${best}${among}`, value: medians[best] / medians[ours], unit: '×', target }
  }

/** How many times the cost of `base` `ours` has. */
export const costOver = (ours, base, atMost) => (medians) => ({
  label: `Cost of ${ours} over ${base}`,
  value: medians[ours] / medians[base],
  unit: '×',
  target: atMost && { atMost },
})

/** The figure of `ours` itself. */
export const within = (ours, unit, atMost) => (medians) => ({
  label: ours,
  value: medians[ours],
  unit,
  target: { atMost },
})
