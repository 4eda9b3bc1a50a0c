// A cursor is what `each` hands out for a component: an object whose fields are accessors into the current
// row. Nothing is copied, so a write is never lost or late. The accessors are the cursor's own enumerable
// properties, so that `{ ...pos }` and `Position(pos)` copy its values. All cursors of one definition share
// a shape, which keeps a function that is called from many systems monomorphic.

import { generate, numbered, quote } from '../schema/codegen.ts'
import { type Column, put } from '../schema/column.ts'
import type { TypeInfo } from '../schema/definition.ts'
import type { Entity } from '../schema/entity.ts'
import { fail } from '../schema/error.ts'
import { decode } from '../schema/field.ts'
import { noteChanged } from '../storage/rows.ts'
import type { Storage } from '../storage/storage.ts'
import type { Store, Table } from '../storage/table.ts'

/** The row that a set of cursors is on. */
export interface Position {
  i: number
  readonly table: Table
  readonly storage: Storage
}

/** The row between iterations. Using it as an index throws, so a kept cursor needs no check of its own. */
export const NO_ROW = {
  [Symbol.toPrimitive]: () =>
    fail(
      'STALE_ACCESS',
      'A component from each() was used after the iteration. Copy it with { ...value }, or keep the entity.',
    ),
} as unknown as number

/** What a cursor does with a write: refuses it, makes it, or also reports it. */
export type Access = 'read' | 'write' | 'track'

interface Cursor {
  $s: Position
  $c: Column[]
}

/** V8 stops laying an object out flat when it gets many properties, so only the first columns get their own. */
const OWN_COLUMNS = 8

function plainAccessors({ id, name, layout }: TypeInfo, access: Access): PropertyDescriptorMap {
  const accessors = layout.fields.map((field, k) => {
    const key = layout.names[k]
    const raw = field.Type && !field.decoded && field.kind !== 'bool'
    const encode = (value: unknown) => (raw ? value : layout.encodeField(k, value, 'query.each()'))
    const setters = {
      read: () => fail('READ_ONLY', `query.each(): this query only reads ${name}.${key}. Ask for mut(${name}).`),
      write(this: Cursor, value: unknown) {
        put(this.$c[k], this.$s.i, encode(value))
      },
      track(this: Cursor, value: unknown) {
        const { i, table, storage } = this.$s
        const store = storage.stores[id] as Store
        const entity = table.entities[i] as Entity
        const cell = encode(value)
        for (const guard of store.guards) guard(entity, layout.only(k, cell), 'query.each()')
        put(this.$c[k], i, cell)
        noteChanged(store, entity & 0xffffff, storage.writer)
      },
    }
    // Floats get accessors of their own, which then meet one kind of array and stay fast without generated code.
    const float = {
      get(this: Cursor) {
        return this.$c[k][this.$s.i]
      },
      set(this: Cursor, value: unknown) {
        this.$c[k][this.$s.i] = value
      },
    }
    function get(this: Cursor) {
      return decode(field, this.$c[k][this.$s.i])
    }
    const isFloat = field.kind === 'f32'
    return [
      key,
      {
        enumerable: true,
        get: isFloat ? float.get : get,
        set: isFloat && access === 'write' ? float.set : setters[access],
      },
    ]
  })
  return Object.fromEntries(accessors)
}

/** Makes cursors of one shape. */
export type CursorFactory = (position: Position, columns: Column[]) => object

/** `cell` gives the source of a field's cell in the current row, which may use `constants`. */
function createFactory(
  info: TypeInfo,
  access: Access,
  cell: (k: number) => string,
  constants: Record<string, unknown>,
): CursorFactory {
  const { layout } = info
  const accessors = plainAccessors(info, access)
  const source = layout.fields.map((field, k) => {
    if (field.decoded) return ''
    const isBool = field.kind === 'bool'
    const set = access === 'write' && field.Type && !isBool ? `set(v){${cell(k)}=v}` : ''
    return `${quote(layout.names[k])}:{get(){return ${cell(k)}${isBool ? '!==0' : ''}},${set}},`
  })
  const generated = generate<PropertyDescriptorMap>(`return{${source.join('')}}`, constants)
  for (const key in generated) Object.assign(accessors[key], generated[key])
  const prototype = layout.createGuard('query.each()')
  return (position, columns) => {
    const own: PropertyDescriptorMap = { $s: { value: position }, $c: { value: columns } }
    for (let k = 0; k < columns.length && k < OWN_COLUMNS; k++) own[`$${k}`] = { value: columns[k] }
    return Object.defineProperties(Object.create(prototype, own), accessors)
  }
}

const factories = new WeakMap<TypeInfo, Partial<Record<Access, CursorFactory>>>()

/** A cursor over any columns of a component. */
export function createCursor(info: TypeInfo, access: Access, position: Position, columns: Column[]): object {
  const known = factories.get(info) ?? {}
  factories.set(info, known)
  known[access] ??= createFactory(info, access, (k) => `this.$${k < OWN_COLUMNS ? k : `c[${k}]`}[this.$s.i]`, {})
  return known[access](position, columns)
}

/** A cursor with code and a shape of its own, in which V8 sees these very columns as constants. */
export function createFixedCursor(info: TypeInfo, access: Access, position: Position, columns: Column[]): object {
  return createFactory(info, access, (k) => `c${k}[s.i]`, { s: position, ...numbered('c', columns) })(position, columns)
}
