import type { Field, FieldKind } from '@shoaljs/ecs-core'

/** How a kind of field lies in memory. */
export interface Cell {
  readonly bytes: 1 | 2 | 4
  readonly signed: boolean
}

/** The kinds of field that kernels work on. */
export const CELLS: Partial<Record<FieldKind, Cell>> = {
  f32: { bytes: 4, signed: true },
  i32: { bytes: 4, signed: true },
  u32: { bytes: 4, signed: false },
  i16: { bytes: 2, signed: true },
  u16: { bytes: 2, signed: false },
  i8: { bytes: 1, signed: true },
  u8: { bytes: 1, signed: false },
  bool: { bytes: 1, signed: false },
  enum: { bytes: 1, signed: false },
}

/** The least and the greatest value of an integer cell. */
export function rangeOf({ bytes, signed }: Cell): [min: number, max: number] {
  const size = 256 ** bytes
  return signed ? [-size / 2, size / 2 - 1] : [0, size - 1]
}

/** A field whose value fills one 32-bit word: an argument, a field of a list's item, or of a shared component. */
export class Word {
  readonly name: string
  readonly isFloat: boolean
  readonly #field: Field
  readonly #min: number
  readonly #max: number

  constructor(name: string, field: Field) {
    this.name = name
    this.isFloat = field.kind === 'f32'
    this.#field = field
    ;[this.#min, this.#max] = rangeOf(CELLS[field.kind] as Cell)
  }

  /** Completes "must be …". */
  get expects(): string {
    const { kind, values } = this.#field
    if (values) return `one of ${values.map((name) => JSON.stringify(name)).join(', ')}`
    if (kind === 'bool') return 'true or false'
    return this.isFloat ? 'a number' : `a whole number from ${this.#min} to ${this.#max}`
  }

  /** Whether the field can hold a value. */
  accepts(value: unknown): boolean {
    if (this.isFloat) return typeof value === 'number'
    const { kind, values } = this.#field
    if (values) return values.includes(value as string)
    if (kind === 'bool') return typeof value === 'boolean'
    return Number.isInteger(value) && (value as number) >= this.#min && (value as number) <= this.#max
  }

  /** Writes an accepted value at a word index. */
  write(value: unknown, memory: { floats: Float32Array; words: Uint32Array }, at: number): void {
    if (this.isFloat) memory.floats[at] = value as number
    else memory.words[at] = this.#field.values?.indexOf(value as string) ?? Number(value)
  }

  /** An accepted value as a compiled kernel would see it. */
  round(value: unknown): unknown {
    if (this.isFloat) return Math.fround(value as number)
    return value === 0 ? 0 : value
  }
}
