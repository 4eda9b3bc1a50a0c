// Turns the rows of a saved type into columns of today's definition. Migrations work on whole columns: a
// rename moves one, and only `convert` visits rows. A column whose kind is unchanged is passed on as it is.

import { prefabRef } from '../scene/prefab-ref.ts'
import { type Column, createColumn } from '../schema/column.ts'
import type { TypeInfo } from '../schema/definition.ts'
import { blame, fail, show } from '../schema/error.ts'
import type { Field } from '../schema/field.ts'
import type { Prefab } from '../schema/prefab.ts'
import { type Box, FIELD_KINDS, NUMBER_TYPES, type Rows, type SavedField, type SavedType } from './format.ts'
import type { Mismatches } from './matching.ts'
import { type Migration, migrationsOf } from './migration.ts'

/** One field's values on their way. */
interface Source {
  /** As errors and `drop` name it: by its name in the file, unless a migration made it. */
  readonly label: string
  /** Undefined once a migration has written it: the column then holds values, and undefined for the default. */
  readonly saved: SavedField | undefined
  readonly column: Column
  /** Whether it is there only for `convert` to read: it is dropped by name, or is a default that a prefab relied on. */
  readonly onlyRead: boolean
}

/** Converts the rows of one file. */
export class Converter {
  /** The file's prefabs, as far as they are rebuilt. */
  readonly prefabs: Prefab[] = []
  readonly #mismatches: Mismatches

  constructor(mismatches: Mismatches) {
    this.#mismatches = mismatches
  }

  /** A column for each field of `info`, with defaults where the file has nothing. */
  columns(type: SavedType, info: TypeInfo, rows: Rows): Column[] {
    const { fields, defaults } = info.layout
    return this.given(type, info, rows).map(
      (column, k) => column ?? ((createColumn(fields[k].Type, rows.count) as unknown[]).fill(defaults[k]) as Column),
    )
  }

  /** The same, with undefined where the file has nothing, or where `given` is false. */
  given(type: SavedType, info: TypeInfo, rows: Rows, given?: readonly boolean[]): (Column | undefined)[] {
    const steps = migrationsOf(info).slice(type.version - 1)
    let sources = new Map<string, Source>()
    for (const [k, saved] of type.fields.entries()) {
      const label = `${type.name}.${saved.name}`
      const onlyRead = given?.[k] === false || this.#mismatches.drops(label)
      sources.set(saved.name, { label, saved, column: rows.columns[k], onlyRead })
    }
    for (const [index, step] of steps.entries()) {
      sources = this.#renamed(sources, step.rename ?? {})
      if (step.convert) this.#convert(sources, step, rows.count, info.name, type.version + index)
      for (const name of step.drop ?? []) sources.delete(name)
    }

    const { layout } = info
    const columns: (Column | undefined)[] = layout.fields.map(() => undefined)
    for (const [name, source] of sources) {
      const k = layout.names.indexOf(name)
      if (source.onlyRead) continue
      if (k < 0) {
        this.#mismatches.unknown(
          source.label,
          `${info.name} has no field ${show(name)}. Rename or drop it in a migration`,
        )
      } else columns[k] = this.#fit(source, layout.fields[k], layout.defaults[k], `${info.name}.${name}`)
    }
    return columns
  }

  #renamed(sources: Map<string, Source>, names: Readonly<Record<string, string>>): Map<string, Source> {
    const renamed = new Map<string, Source>()
    for (const [old, source] of sources) {
      const name = Object.hasOwn(names, old) ? names[old] : old
      const other = renamed.get(name)
      if (other && source.onlyRead) continue
      if (other && !other.onlyRead) {
        const problem = `A migration gives ${other.label} and ${source.label} the same name`
        this.#mismatches.unfit(source.label, `${problem}. Drop one in an earlier migration`)
      }
      renamed.set(name, source)
    }
    return renamed
  }

  #convert(sources: Map<string, Source>, step: Migration, count: number, name: string, version: number): void {
    const culprit = `load(): the migration of ${name} from version ${version}`
    const getters = Array.from(sources, ([key, source]) => [key, this.#getter(source)] as const)
    const written = new Map<string, unknown[]>()
    for (let row = 0; row < count; row++) {
      let changes: ReturnType<NonNullable<Migration['convert']>> | undefined
      try {
        changes = step.convert?.(Object.fromEntries(getters.map(([key, get]) => [key, get(row)])))
      } catch (error) {
        throw blame(error, 'MIGRATION_FAILED', culprit)
      }
      if (typeof changes !== 'object' || !changes || changes instanceof Promise) {
        fail('MIGRATION_FAILED', `${culprit} returned ${show(changes)}. Return the fields that change, at once.`)
      }
      for (const [key, value] of Object.entries(changes)) {
        if (value === undefined) continue
        let column = written.get(key)
        if (!column) {
          const old = sources.get(key)
          const get = old && this.#getter(old)
          column = Array.from({ length: count }, (_, other) => get?.(other))
          written.set(key, column)
        }
        column[row] = value
      }
    }
    for (const [key, column] of written) {
      const label = sources.get(key)?.label ?? `${name}.${key}`
      sources.set(key, { label, saved: undefined, column, onlyRead: this.#mismatches.drops(label) })
    }
  }

  /** Reads cells as the values that they stand for. */
  #getter({ saved, column }: Source): (row: number) => unknown {
    if (saved?.kind === 'bool') return (row) => column[row] !== 0
    if (saved?.kind === 'enum') return (row) => saved.values?.[column[row] as number]
    if (saved?.kind === 'prefab') return (row) => this.prefabs[(column[row] as number) - 1] ?? null
    if (saved?.kind === 'object') return (row) => (column[row] ? (column[row] as Box).data : null)
    return (row) => column[row]
  }

  /** The column of `field` that holds a source's values, if it can. */
  #fit(source: Source, field: Field, initial: unknown, name: string): Column | undefined {
    const { saved, column, label } = source
    const kind = field === prefabRef ? 'prefab' : field.kind
    if (kind === 'object' && (field.transient || !field.codec)) {
      this.#mismatches.unknown(label, `${name} is an object field that is not saved. Give it a codec`)
      return undefined
    }
    if (saved && column.length && family(saved.kind) !== family(kind)) {
      this.#mismatches.unfit(label, `${name} was saved as ${saved.kind} and is now ${kind}. Convert it in a migration`)
      return undefined
    }
    if (kind === 'object') return decodeAll(source, field, name)
    const sameValues = saved?.values?.every((value, index) => value === field.values?.[index]) ?? true
    if (saved?.kind === kind && kind !== 'prefab' && sameValues) return column

    const get = this.#getter(source)
    const fitted = createColumn(field.Type, column.length)
    for (let row = 0; row < column.length; row++) {
      const value = get(row)
      const cell = value === undefined ? initial : cellOf(field, value, saved)
      if (cell === undefined) {
        const must = kind === 'f32' && typeof value === 'number' ? 'a number that f32 can hold' : field.expects
        this.#mismatches.unfit(label, `${name} has ${show(value)}, and must now be ${must}. Convert it in a migration`)
        return undefined
      }
      fitted[row] = cell
    }
    return fitted
  }
}

/** Values convert without a migration only within a family. */
function family(kind: SavedField['kind']): string {
  if (kind === 'bool' || FIELD_KINDS.indexOf(kind) < NUMBER_TYPES.length) return 'number'
  return kind === 'enum' ? 'string' : kind
}

/** What a column holds for a value, or undefined if that would change it by more than a float's rounding. */
function cellOf(field: Field, value: unknown, saved: SavedField | undefined): unknown {
  if (field.kind === 'bool' && (value === 0 || value === 1)) return value
  if (saved?.kind === 'bool') return Number(value)
  if (field.kind === 'f32' && Number.isFinite(value)) {
    const rounded = Math.fround(value as number)
    const exact = saved?.kind === 'i32' || saved?.kind === 'u32'
    if (exact ? rounded !== value : !Number.isFinite(rounded)) return undefined
  }
  return field.encode(value)
}

function decodeAll({ saved, column }: Source, { codec }: Field, name: string): Column {
  const decoded = new Map<unknown, unknown>()
  try {
    return Array.from(column as unknown[], (cell) => {
      if (cell === null || cell === undefined) return null
      if (!saved) return codec?.decode(cell) ?? null
      if (!decoded.has(cell)) decoded.set(cell, codec?.decode((cell as Box).data) ?? null)
      return decoded.get(cell)
    })
  } catch (error) {
    throw blame(error, 'CODEC_FAILED', `load(): the codec of ${name}`)
  }
}
