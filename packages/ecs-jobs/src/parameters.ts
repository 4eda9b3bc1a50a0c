// A call's arguments lie in a block of 32-bit words, in the order of their declaration. A field takes one word.
// A list takes two, its address and its length; its items lie elsewhere, one word for each of their fields.

import type { Field, Schema } from '@shoaljs/ecs-core'
import { CELLS, Word } from './cells.ts'
import { isRecord, refuse } from './misuse.ts'

/** The most items in one list. Every index is then exact as an `f32`. */
export const MAX_LIST_LENGTH = 2 ** 24

/** A kernel's parameters as declared. */
export type Declarations = Readonly<Record<string, Field | { readonly kind: 'list'; readonly fields: Schema }>>

/** A parameter that is one field. */
export interface FieldSlot {
  readonly field: Field
  readonly word: Word
  /** Its word in the block. */
  readonly at: number
}

/** A parameter that is a list. */
export interface ListSlot {
  readonly name: string
  readonly fields: Schema
  readonly words: readonly Word[]
  /** Words from one item to the next. Never 0, so that items have different addresses. */
  readonly stride: number
  readonly at: number
}

type Item = Record<string, unknown>

function checkField(call: string, name: string, field: unknown, more = ''): void {
  const kind = (field as Field | undefined)?.kind
  if (kind && Object.hasOwn(CELLS, kind)) return
  const expected = `f32, an integer type, bool${more} or enumOf(...)`
  refuse(call, JSON.stringify(name), expected, typeof kind === 'string' ? kind : field)
}

/** Refuses the fields of a list if a kernel cannot read them. */
export function checkFields(call: string, fields: Schema): void {
  if (!isRecord(fields)) refuse(call, 'the fields', 'an object such as { x: f32 }', fields)
  for (const [name, field] of Object.entries(fields)) checkField(call, name, field)
}

/** The parameters of one kernel. */
export class Parameters {
  readonly fields: FieldSlot[] = []
  readonly lists: ListSlot[] = []
  /** The size of the block, in words. */
  readonly size: number = 0
  readonly #call: string

  /** `call` is how errors name the kernel. */
  constructor(call: string, declarations: Declarations) {
    if (!isRecord(declarations)) refuse('kernel()', 'the parameters', 'an object such as { dt: f32 }', declarations)
    this.#call = call
    for (const [name, field] of Object.entries(declarations)) {
      if (field?.kind === 'list') {
        const words = Object.entries(field.fields).map(([key, member]) => new Word(key, member))
        this.lists.push({ name, fields: field.fields, words, stride: Math.max(words.length, 1), at: this.size })
        this.size += 2
      } else {
        checkField('kernel()', name, field, ', list(...)')
        this.fields.push({ field, word: new Word(name, field), at: this.size++ })
      }
    }
  }

  /** Checks that the lists are there, and gives the number of words that their items take. */
  measure(args: Item): number {
    if (this.size > 0 && !isRecord(args)) refuse(this.#call, 'the arguments', 'an object', args)
    let words = 0
    for (const { name, stride } of this.lists) {
      const items = args[name]
      if (!Array.isArray(items)) refuse(this.#call, name, 'an array', items)
      if (items.length > MAX_LIST_LENGTH)
        refuse(this.#call, `${name}.length`, `at most ${MAX_LIST_LENGTH}`, items.length)
      words += items.length * stride
    }
    return words
  }

  /** Checks and writes measured arguments: the block at word `block`, and the items from word `free` on. */
  write(args: Item, memory: { floats: Float32Array; words: Uint32Array }, block: number, free: number): void {
    for (const { word, at } of this.fields) word.write(this.#value(args, word), memory, block + at)
    let next = free
    for (const list of this.lists) {
      const { name, words, stride, at } = list
      const items = args[name] as Item[]
      memory.words[block + at] = next * 4
      memory.words[block + at + 1] = items.length
      for (let i = 0; i < items.length; i++, next += stride) {
        for (let k = 0; k < words.length; k++) words[k].write(this.#member(list, items, i, words[k]), memory, next + k)
      }
    }
  }

  /** Checks the arguments, and copies them as a compiled kernel would see them. */
  copy(args: Item): Item {
    this.measure(args)
    const fields = this.fields.map(({ word }) => [word.name, word.round(this.#value(args, word))])
    const lists = this.lists.map((list) => {
      const items = args[list.name] as Item[]
      const copyItem = (_: unknown, i: number) =>
        Object.fromEntries(list.words.map((word) => [word.name, word.round(this.#member(list, items, i, word))]))
      return [list.name, Array.from(items, copyItem)]
    })
    return Object.fromEntries([...fields, ...lists])
  }

  #value(args: Item, word: Word): unknown {
    const value = args[word.name]
    return word.accepts(value) ? value : refuse(this.#call, word.name, word.expects, value)
  }

  #member(list: ListSlot, items: Item[], i: number, word: Word): unknown {
    const value = items[i]?.[word.name]
    return word.accepts(value) ? value : refuse(this.#call, `${list.name}[${i}].${word.name}`, word.expects, value)
  }
}
