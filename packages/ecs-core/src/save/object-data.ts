// What a codec makes of an object: the values of JSON, kept exactly. Unlike JSON text, this keeps NaN, -0 and
// undefined, and refuses what it would otherwise lose, such as a Map.

import { fail, show } from '../schema/error.ts'
import type { ByteReader } from './byte-reader.ts'
import type { ByteWriter } from './byte-writer.ts'
import { corrupt } from './format.ts'

/** How deeply arrays and objects may nest. */
const MAX_DEPTH = 256

/** The first tags stand for these. */
const CONSTANTS: readonly unknown[] = [null, false, true, undefined]
const [WHOLE, NUMBER, TEXT, ARRAY, OBJECT] = [4, 5, 6, 7, 8]

/** Writes data. `field` is the name to blame. */
export function writeData(writer: ByteWriter, data: unknown, field: string, depth = 0): void {
  if (CONSTANTS.includes(data)) writer.uint(CONSTANTS.indexOf(data))
  else if (typeof data === 'number') {
    const whole = Number.isSafeInteger(data) && Object.is(data, Math.abs(data))
    writer.uint(whole ? WHOLE : NUMBER)
    if (whole) writer.uint(data)
    else writer.numbers(Float64Array.of(data))
  } else if (typeof data === 'string') {
    writer.uint(TEXT)
    writer.text(data)
  } else if (depth >= MAX_DEPTH) {
    fail('UNSAVABLE', `save(): the codec of ${field} gave data with a cycle, or over ${MAX_DEPTH} deep. Flatten it.`)
  } else if (Array.isArray(data)) {
    writer.uint(ARRAY)
    writer.list(data, (item) => writeData(writer, item, field, depth + 1))
  } else if (isPlain(data)) {
    writer.uint(OBJECT)
    writer.list(Object.entries(data), ([key, item]) => {
      writer.text(key)
      writeData(writer, item, field, depth + 1)
    })
  } else {
    const what = typeof data === 'object' ? `a ${data?.constructor?.name}` : show(data)
    fail(
      'UNSAVABLE',
      `save(): the codec of ${field} gave ${what}. Encode it as numbers, strings, booleans, arrays and plain objects.`,
    )
  }
}

function isPlain(data: unknown): data is object {
  if (typeof data !== 'object') return false
  const prototype = Object.getPrototypeOf(data)
  return !prototype || !Object.getPrototypeOf(prototype)
}

/** Reads what `writeData` wrote. */
export function readData(reader: ByteReader, depth = 0): unknown {
  const tag = reader.below(OBJECT + 1, 'the kind of a value')
  if (tag < WHOLE) return CONSTANTS[tag]
  if (tag === WHOLE) return reader.uint()
  if (tag === NUMBER) return reader.numbers(Float64Array, 1)[0]
  if (tag === TEXT) return reader.text()
  if (depth >= MAX_DEPTH) corrupt('the data of an object field nests too deeply')
  if (tag === ARRAY) return reader.list(() => readData(reader, depth + 1))
  return Object.fromEntries(reader.list(() => [reader.text(), readData(reader, depth + 1)]))
}
