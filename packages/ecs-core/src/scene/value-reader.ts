import type { Entity } from '../schema/entity.ts'
import { show } from '../schema/error.ts'
import type { Field } from '../schema/field.ts'
import type { Cells, Layout } from '../schema/layout.ts'
import type { Prefab } from '../schema/prefab.ts'
import { type Json, keyOf, plainOf } from './json.ts'
import { suggest } from './likely-name.ts'
import { prefabRef } from './prefab-ref.ts'
import type { Source } from './source.ts'

/** What the names in fields stand for. Each is given the value that holds the name. */
export interface References {
  entity(name: Json): Entity
  prefab(name: Json): Prefab
}

/** Takes JSON values as what a scene needs them to be, or refuses them. `what` names the value in a message. */
export class ValueReader {
  readonly #source: Source

  constructor(source: Source) {
    this.#source = source
  }

  #refuse(json: Json, what: string, expected: string): never {
    return this.#source.invalid(json, `${what} must be ${expected}, not ${show(json.value)}.`)
  }

  /** The members of an object, which may be left out. With `keys`, it may have no others. */
  object(json: Json | undefined, what: string, keys?: readonly string[]): ReadonlyMap<string, Json> {
    if (!json) return NO_MEMBERS
    if (!(json.value instanceof Map)) this.#refuse(json, what, 'an object such as {}')
    for (const [key, member] of keys ? json.value : NO_MEMBERS) {
      if (key === '$comment') this.string(member, 'A comment')
      else if (!keys?.includes(key)) {
        this.#source.invalid(keyOf(member), `${what} has no key ${show(key)}. ${suggest(key, keys ?? [])}`)
      }
    }
    return json.value
  }

  /** The items of an array, which may be left out. */
  array(json: Json | undefined, what: string): readonly Json[] {
    return !json ? [] : Array.isArray(json.value) ? json.value : this.#refuse(json, what, 'an array')
  }

  string(json: Json, what: string): string {
    return typeof json.value === 'string' ? json.value : this.#refuse(json, what, 'a string')
  }

  /** True or false, and false if it is left out. */
  flag(json: Json | undefined, what: string): boolean {
    return !json ? false : typeof json.value === 'boolean' ? json.value : this.#refuse(json, what, 'true or false')
  }

  /** The cells of the fields that an object gives. */
  cells(json: Json, layout: Layout, references: References): Cells {
    const cells: unknown[] = layout.fields.map(() => undefined)
    for (const [key, member] of this.object(json, layout.name)) {
      const k = layout.names.indexOf(key)
      if (k < 0) {
        this.#source.invalid(keyOf(member), `${layout.name} has no field ${show(key)}. ${suggest(key, layout.names)}`)
      }
      cells[k] = this.#cell(member, layout.fields[k], `${layout.name}.${key}`, references)
    }
    return cells
  }

  #cell(json: Json, field: Field, what: string, references: References): unknown {
    const { value } = json
    if (field === prefabRef || field.kind === 'entityRef') {
      const target = field === prefabRef ? 'prefab' : 'entity'
      if (typeof value === 'string') return references[target](json)
      if (value !== null) this.#refuse(json, what, `the name of ${target === 'prefab' ? 'a' : 'an'} ${target}, or null`)
      return field === prefabRef ? null : 0
    }
    if (field.kind === 'object') {
      try {
        return value !== null && field.codec ? (field.codec.decode(plainOf(json)) ?? null) : plainOf(json)
      } catch (error) {
        this.#source.blame(error, 'CODEC_FAILED', json, `The codec of ${what}`)
      }
    }
    const cell = field.encode(value)
    if (cell === undefined && field.values && typeof value === 'string') {
      this.#source.invalid(json, `${what} has no value ${show(value)}. ${suggest(value, field.values)}`)
    }
    if (cell === undefined) this.#refuse(json, what, field.expects)
    if (field.kind === 'f32' && !Number.isFinite(Math.fround(cell as number))) {
      this.#refuse(json, what, 'within the range of f32, about ±3.4e38')
    }
    return cell
  }
}

const NO_MEMBERS: ReadonlyMap<string, Json> = new Map()
