import type { NumberColumn, NumberColumnType } from '../schema/column.ts'
import { SLOTS } from '../schema/entity.ts'
import { swapIfBigEndian } from './byte-order.ts'
import { corrupt } from './format.ts'

/** Handles stay below 2^53. */
const GENERATIONS = 2 ** 29

/** The longest string that every engine can hold. */
const MAX_TEXT = 2 ** 29 - 24

/** Reads the primitives of the format. No length is trusted until the bytes that it promises are seen to be there. */
export class ByteReader {
  readonly #bytes: Uint8Array
  #at = 0

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes
  }

  get remaining(): number {
    return this.#bytes.length - this.#at
  }

  /** Refuses the file unless `count` more bytes follow. */
  need(count: number): void {
    if (count > this.remaining) corrupt(`a length asks for ${count} bytes where ${this.remaining} are left`)
  }

  /** A whole number below 2^53. */
  uint(): number {
    const bytes = this.#bytes
    let value = 0
    for (let scale = 1; scale < 2 ** 53; scale *= 128) {
      if (this.#at >= bytes.length) corrupt('it ends in the middle of its contents')
      const byte = bytes[this.#at++]
      value += (byte & 127) * scale
      if (byte < 128 && value <= Number.MAX_SAFE_INTEGER) return value
    }
    return corrupt('a number is too large')
  }

  /** A whole number below `limit`. */
  below(limit: number, what: string): number {
    const value = this.uint()
    return value < limit ? value : corrupt(`${what} is out of range`)
  }

  /** A number of items that take a byte or more each. */
  count(): number {
    const count = this.uint()
    this.need(count)
    return count
  }

  /** A list. It grows as its items prove to be there. */
  list<T>(read: (index: number) => T): T[] {
    const items: T[] = []
    for (const count = this.count(); items.length < count; ) items.push(read(items.length))
    return items
  }

  text(): string {
    const code = this.below(2 * MAX_TEXT, 'the length of a string')
    const length = code >>> 1
    const size = 1 + (code & 1)
    this.need(length * size)
    const bytes = this.#bytes
    let text = ''
    for (let left = length; left > 0; left -= 4096) {
      const units: number[] = new Array(Math.min(left, 4096))
      let at = this.#at
      for (let i = 0; i < units.length; i++, at += size)
        units[i] = size > 1 ? bytes[at] | (bytes[at + 1] << 8) : bytes[at]
      this.#at = at
      text += String.fromCharCode(...units)
    }
    return text
  }

  /** A column of its own. */
  numbers(Type: NumberColumnType, count: number): NumberColumn {
    const length = count * Type.BYTES_PER_ELEMENT
    this.need(length)
    const copy = this.#bytes.slice(this.#at, this.#at + length)
    this.#at += length
    swapIfBigEndian(copy, Type.BYTES_PER_ELEMENT)
    return new Type(copy.buffer, 0, count)
  }

  handles(count: number): Float64Array {
    this.need(count)
    const bytes = this.#bytes
    const handles = new Float64Array(count)
    let slot = 0
    let base = 0
    for (let i = 0; i < count; i++) {
      const code = bytes[this.#at] < 128 ? bytes[this.#at++] : this.below(8 * SLOTS, 'a handle') | 0
      slot += ((code >>> 2) ^ -((code >>> 1) & 1)) + 1
      if (slot < 0 || slot >= SLOTS) corrupt('a handle is out of range')
      if (code & 1) base = this.below(GENERATIONS, 'a generation') * SLOTS
      handles[i] = base + slot
    }
    return handles
  }
}
