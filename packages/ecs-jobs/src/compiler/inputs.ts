// What a kernel's function is called with: its components and its arguments.
//
// The compiled code learns about a chunk from a record of 32-bit words. Word 0 is the number of rows. The others
// are slots, given out as the function touches things: a column's address, the value of a shared field, or
// whether an optional term is there. An absent column has address 0, which is safe to read and never written.

import type { Field, Schema, Term } from '@shoaljs/ecs-core'
import { CELLS, type Cell, rangeOf, Word } from '../cells.ts'
import { type ListSlot, MAX_LIST_LENGTH, type Parameters } from '../parameters.ts'
import { members, readOnly } from './globals.ts'
import { FALSE, ints, lane, type Node, op, rowInput } from './graph.ts'
import { float, integer, wrap } from './numbers.ts'
import { Refusal } from './refusal.ts'
import {
  boolean,
  isTruthy,
  type List,
  only,
  selectValue,
  toBoolean,
  toEnum,
  toNumber,
  UNDEFINED,
  type Value,
  type Variable,
} from './values.ts'

/** One word of a chunk's record. */
export interface Slot {
  /** Which of the query's terms it is about. */
  readonly term: number
  /** Empty for the slot that says whether the term is there. */
  readonly field: string
  /** For a column, the size of one value. Otherwise 0. */
  readonly bytes: number
  /** For a shared field, how to write its value. */
  readonly word: Word | undefined
}

/** A column that the function touches. */
export interface Column {
  /** The word of the record with its address. */
  readonly at: number
  readonly cell: Cell
  readonly isFloat: boolean
  readonly optional: boolean
  /** Such as `Position.x`. */
  readonly label: string
  readonly variable: Variable
  /** The four cells that hold a value of the variable, each in a 32-bit lane. */
  encode(value: Value): Node
}

/**
 * The text of the address of the current rows in the column that `$pointer` starts. It opens with `@` and the size
 * of four cells, which the emitter turns into an offset in each copy of an unrolled loop.
 */
export function addressText(pointer: string, { bytes }: Cell): string {
  const offset = bytes === 4 ? '(local.get $at)' : `(i32.shr_u (local.get $at) (i32.const ${bytes === 2 ? 1 : 2}))`
  return `@${bytes * 4} (i32.add (local.get ${pointer}) ${offset})`
}

/** The text that loads four cells, each into a 32-bit lane, without its outer brackets. */
export function loadText(address: string, { bytes, signed }: Cell): string {
  const sign = signed ? 's' : 'u'
  if (bytes === 4) return `v128.load ${address}`
  if (bytes === 2) return `v128.load16x4_${sign} ${address}`
  return `i32x4.extend_low_i16x8_${sign} (i16x8.extend_low_i8x16_${sign} (v128.load32_zero ${address}))`
}

const splatWord = (address: Node, word: number) => op(`v128.load32_splat offset=${word * 4}`, address)

function decode(field: Field, vector: Node): Value {
  if (field.kind === 'f32') return only(float(vector))
  if (field.kind === 'bool') return boolean(op('i32x4.ne', vector, FALSE))
  if (field.values) return only({ kind: 'enum', names: field.values, index: vector })
  return only(integer(vector, ...rangeOf(CELLS[field.kind] as Cell)))
}

function convert(field: Field, value: Value): { value: Value; invalid: Node } {
  if (field.values) return toEnum(value, field.values)
  if (field.kind === 'bool') return toBoolean(value)
  const { bytes, signed } = CELLS[field.kind] as Cell
  const number = toNumber(value)
  return { value: only(field.kind === 'f32' ? float(number.f32()) : wrap(number, bytes * 8, signed)), invalid: FALSE }
}

function encode(field: Field, value: Value): Node {
  if (field.kind === 'bool') return op('i32x4.neg', isTruthy(value))
  const atom = value[0]?.atom
  if (atom?.kind === 'enum') return atom.index
  return field.kind === 'f32' ? toNumber(value).f32() : toNumber(value).i32()
}

function fieldOf(owner: string, fields: Schema, name: string): Field {
  if (!Object.hasOwn(fields, name)) {
    throw new Refusal(`is not a field of ${owner}`, `Its fields are: ${Object.keys(fields).join(', ') || 'none'}.`)
  }
  const { kind } = fields[name]
  if (CELLS[kind]) return fields[name]
  throw new Refusal(
    `is a field of type ${kind}`,
    `Kernels work on f32, integer, bool and enum fields. ${kind === 'f64' ? 'Make it f32, or use' : 'Use'} query.each() for it.`,
  )
}

function listOf({ name, fields, stride, at }: ListSlot): List {
  const block = op('local.get $args')
  return {
    kind: 'list',
    name,
    length: { ...integer(splatWord(block, at + 1), 0, MAX_LIST_LENGTH), lengthOf: name },
    start: op(`i32.load offset=${at * 4}`, block),
    stride: stride * 4,
    read(address, key) {
      const field = fieldOf(`the items of ${name}`, fields, key)
      const word = Object.keys(fields).indexOf(key)
      let vector = splatWord(lane(address, 0), word)
      for (let i = 1; i < 4 && !address.uniform; i++) {
        vector = op(`v128.load32_lane offset=${word * 4} ${i}`, lane(address, i), vector)
      }
      return decode(field, vector)
    },
  }
}

function argumentsOf({ fields, lists }: Parameters): Value {
  const values = new Map<string, Value>()
  for (const { field, word, at } of fields) values.set(word.name, decode(field, splatWord(op('local.get $args'), at)))
  for (const slot of lists) values.set(slot.name, only(listOf(slot)))
  const member = members((name) => {
    const value = values.get(name)
    if (value) return readOnly(value)
    throw new Refusal(
      'is not a declared parameter',
      `Declare it in the second argument of kernel(), which now has: ${[...values.keys()].join(', ') || 'nothing'}.`,
    )
  })
  return only({ kind: 'thing', name: 'the object of arguments', member })
}

/** The arguments of a kernel's function, and what it has touched of them. */
export class Inputs {
  readonly values: Value[]
  readonly slots: Slot[] = []
  readonly columns: Column[] = []

  constructor(terms: readonly Term[], parameters: Parameters) {
    const twice = terms.find((a, i) => a.mutable && terms.some((b, k) => k !== i && b.type === a.type))
    if (twice) throw new Refusal(`is given ${twice.type.name} twice`, 'Ask for it once in the query.')
    this.values = [...terms.map((term, index) => this.#term(term, index)), argumentsOf(parameters)]
  }

  #slot(term: number, field: string, bytes: number, word?: Word): number {
    return this.slots.push({ term, field, bytes, word })
  }

  #term({ type, mutable, optional }: Term, index: number): Value {
    const record = op('local.get $chunk')
    const member = members((name) => {
      if (type.kind === 'buffer') {
        throw new Refusal(`uses the buffer ${type.name}`, 'Kernels cannot reach buffers. Use query.each() for it.')
      }
      const field = fieldOf(type.name, type.fields, name)
      if (type.kind === 'shared') {
        const value = decode(field, splatWord(record, this.#slot(index, name, 0, new Word(name, field))))
        return readOnly(value, `${type.name} is shared by a whole chunk. Change it with commands.set().`)
      }
      const cell = CELLS[field.kind] as Cell
      const at = this.#slot(index, name, cell.bytes)
      const initial = decode(field, rowInput(loadText(addressText(`$in${at}`, cell), cell)))
      const variable: Variable = mutable
        ? { initial, depth: 0, convert: (value) => convert(field, value) }
        : readOnly(initial, `Ask for mut(${type.name}) in the query.`)
      const label = `${type.name}.${name}`
      this.columns.push({
        at,
        cell,
        isFloat: field.kind === 'f32',
        optional,
        label,
        variable,
        encode: (value) => encode(field, value),
      })
      return variable
    })
    const thing = only({ kind: 'thing', name: `the component ${type.name}`, member })
    if (!optional) return thing
    const present = op('i32x4.ne', splatWord(record, this.#slot(index, '', 0)), ints(0))
    return type.kind === 'tag' ? boolean(present) : selectValue(present, thing, UNDEFINED)
  }
}
