import { generate } from '../schema/codegen.ts'
import { put } from '../schema/column.ts'
import type { Entity } from '../schema/entity.ts'
import { decode, type Schema } from '../schema/field.ts'
import { noteChanged, settle } from './rows.ts'
import type { Storage } from './storage.ts'
import { set } from './structure.ts'
import type { Store } from './table.ts'

/** Reads and writes one field by handle, without allocating. Both throw if the entity is dead or lacks it. */
export interface FieldLookup<Value> {
  /** The field's value. */
  get(entity: Entity): Value
  /** Writes the field. */
  set(entity: Entity, value: Value): void
}

/** Access by handle to each field of a component. */
export type Lookup<S extends Schema = Schema> = { readonly [K in keyof S]: FieldLookup<S[K]['default']> }

function fieldLookup(storage: Storage, store: Store, k: number): FieldLookup<unknown> {
  const { layout } = store.info
  const { slots } = storage
  const field = layout.fields[k]
  const reading = `lookup(${layout.name}).${layout.names[k]}.get()`
  const writing = reading.replace(/get\(\)$/, 'set()')
  const tableOf = (entity: Entity, call: string) => {
    const table = storage.tableAt(storage.living(entity, call))
    return table.offsetOf(store) < 0 ? storage.missing(entity, store, call) : table
  }
  const plain: FieldLookup<unknown> = {
    get(entity) {
      const table = tableOf(entity, reading)
      if (store.values) return table.sharedMark(store).value?.[layout.names[k]]
      return decode(field, table.columns[table.offsetOf(store) + k][slots.rows[entity & 0xffffff]])
    },
    set(entity, value) {
      const cell = layout.encodeField(k, value, writing)
      const table = tableOf(entity, writing)
      if (store.special || store.guards.length) {
        set(storage, entity, store, layout.only(k, cell), writing)
        settle(storage)
        return
      }
      put(table.columns[table.offsetOf(store) + k], slots.rows[entity & 0xffffff], cell)
      noteChanged(store, entity & 0xffffff, storage.writer)
    },
  }
  if (field.decoded || field.kind === 'bool' || store.values) return plain
  // Anything out of the ordinary goes to the plain twin, which knows what to do or to throw.
  const find = `const i=e&0xffffff;let t,o;
if(i<slots.top&&slots.handles[i]===e&&(o=(t=byId[slots.tables[i]]).offsetOf(store))>=0`
  const cell = `t.columns[o+${k}][slots.rows[i]]`
  return (
    generate(
      `return{get(e){${find})return ${cell};return plain.get(e)},
set(e,v){${find}&&!store.hooked&&encode(v)!==undefined)${cell}=v;else plain.set(e,v)}}`,
      { slots, byId: storage.tables.byId, store, plain, encode: field.encode },
    ) ?? plain
  )
}

const lookups = new WeakMap<Store, Lookup>()

/** The lookup of a component, which is made once. */
export function lookupOf(storage: Storage, store: Store): Lookup {
  const { layout } = store.info
  if (!lookups.has(store)) {
    const fields = layout.names.map((name, k) => [name, { value: fieldLookup(storage, store, k), enumerable: true }])
    lookups.set(store, Object.create(layout.createGuard('world.lookup()'), Object.fromEntries(fields)))
  }
  return lookups.get(store) as Lookup
}
