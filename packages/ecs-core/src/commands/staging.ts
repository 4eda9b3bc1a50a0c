// A frequent spawn whose fields are all numbers is staged: recording works out the whole row and writes it to a
// list of numbers, and playback copies it from there. So the parts are garbage at once, instead of living until
// playback. A plan's `staging` shortcut does both: `repeat(numbers, at, ...parts)` records, and `run` plays back.

import { type Part, partOf } from '../schema/definition.ts'
import type { Plan } from '../storage/plan.ts'
import { compileStaging } from '../storage/row-source.ts'
import type { Storage } from '../storage/storage.ts'
import type { Table } from '../storage/table.ts'

/** Counts a spawn that was played back without the shortcut, and makes that when it is due. */
export function warmStaging(storage: Storage, plan: Plan): void {
  const { table, staging } = plan
  if (!table || table.dropped || plan.size > 1 || !table.simple || table.references.length) return
  if (staging.isDue()) compileStaging(staging, storage, table, plan.keys, plan.valuesIn(table))
}

/** Parts that spawn a staged row, for when its table has run out of room or gained a hook since it was recorded. */
export function partsOfRow(table: Table, numbers: Float64Array, at: number): Part[] {
  return table.stores.map((store) => {
    const start = at + table.offsetOf(store)
    return partOf(store.info, Array.from(numbers.subarray(start, start + store.layout.fields.length)))
  })
}
