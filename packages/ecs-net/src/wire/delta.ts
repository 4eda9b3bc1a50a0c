// Codes an entity's rows against states that the receiver is known to have.
//
// A rounded float is guessed by carrying on the line through two such states, and any other cell is guessed to be
// unchanged. What travels is the error of the guess, in a Rice code whose width follows the errors that the same field
// has had so far in the packet. Each row first says whether its errors are all zero, the same as in the previous
// row of its component, or spelt out; that takes one bit if the answer is the same as the last time.
// Rows without a baseline are coded against zeros, and learn apart from the others. Nothing is learnt across packets.

import type { Cell, FieldCodec } from '../protocol/field-codec.ts'
import type { WireType } from '../protocol/protocol.ts'
import { type Row, sameRow } from '../state/state.ts'
import { type BitReader, type BitWriter, Malformed, unzigzag, zigzag } from './bits.ts'
import { checked, readCell, writeCell } from './cells.ts'

const [AS_GUESSED, AS_BEFORE, SPELT_OUT] = [0, 1, 2]
/** A quotient of this or more is sent as an escape and a count. */
const ESCAPE = 8
/** A field's running sum stands for this power of two of its latest errors. */
const MEMORY = 4
const FIRST_SUM = 4 << MEMORY

function guess(codec: FieldCodec, k: number, base: Row | undefined, older: Row | undefined, reach: number): number {
  if (!base) return 0
  const cell = base[k] as number
  return older && codec.precision ? (cell + Math.round((cell - (older[k] as number)) * reach)) | 0 : cell
}

/** What has been learnt within one packet. The two ends keep theirs in step. */
export class DeltaCoder {
  /** How far to carry on from the baseline, in multiples of the way from the older state to the baseline. */
  reach = 0
  // Each of these has two halves, the second for rows without a baseline.
  readonly #sums: Int32Array
  readonly #errors: Int32Array
  readonly #forms: Uint8Array

  constructor(types: readonly WireType[]) {
    const fields = types.reduce((sum, type) => sum + type.codecs.length, 0)
    this.#sums = new Int32Array(fields * 2)
    this.#errors = new Int32Array(fields * 2)
    this.#forms = new Uint8Array(types.length * 2)
  }

  /** Starts a packet. */
  reset(): void {
    this.#sums.fill(FIRST_SUM)
    this.#errors.fill(0)
    this.#forms.fill(AS_GUESSED)
  }

  #widthAt(at: number): number {
    return 31 - Math.clz32((this.#sums[at] >> MEMORY) | 1)
  }

  /** An outlier counts for little, or one teleport would widen the code for many entities. */
  #learn(at: number, folded: number, width: number): void {
    this.#sums[at] += Math.min(folded, 16 << width, 1 << 25) - (this.#sums[at] >> MEMORY)
  }

  #writeError(writer: BitWriter, at: number, error: number): void {
    const folded = zigzag(error)
    const width = this.#widthAt(at)
    const quotient = folded >>> width
    const rest = folded & ~(-1 << width)
    if (quotient < ESCAPE) writer.bits(1 << quotient, quotient + 1)
    else {
      writer.bits(0, ESCAPE)
      writer.count(quotient - ESCAPE)
    }
    writer.bits(rest, width)
    this.#learn(at, folded, width)
  }

  #readError(reader: BitReader, at: number): number {
    const width = this.#widthAt(at)
    let quotient = 0
    while (quotient < ESCAPE && !reader.bit()) quotient++
    if (quotient === ESCAPE) quotient += reader.count()
    const folded = ((quotient << width) | reader.bits(width)) >>> 0
    this.#learn(at, folded, width)
    return unzigzag(folded)
  }

  #writeForm(writer: BitWriter, at: number, form: number): void {
    const last = this.#forms[at]
    if (form === last) writer.bits(0, 1)
    else writer.bits(form === (last + 1) % 3 ? 1 : 3, 2)
    this.#forms[at] = form
  }

  /** Appends one row. `older` is the row of the state before `base`, if there is one to go by. */
  write(writer: BitWriter, wire: WireType, row: Row, base: Row | undefined, older: Row | undefined): void {
    const { codecs } = wire
    if (!codecs.length) return
    const formAt = base ? wire.index : wire.index + (this.#forms.length >> 1)
    const first = base ? wire.offset : wire.offset + (this.#sums.length >> 1)
    if (row === base && (older === base || !older)) this.#writeForm(writer, formAt, AS_GUESSED)
    else if (wire.isPlain) {
      const errors = this.#errors
      let any = 0
      let news = 0
      for (let k = 0; k < codecs.length; k++) {
        const error = ((row[k] as number) - guess(codecs[k], k, base, older, this.reach)) | 0
        any |= error
        news |= error ^ errors[first + k]
      }
      this.#writeForm(writer, formAt, !any ? AS_GUESSED : news ? SPELT_OUT : AS_BEFORE)
      if (!any || !news) return
      for (let k = 0; k < codecs.length; k++) {
        errors[first + k] = (row[k] as number) - guess(codecs[k], k, base, older, this.reach)
        this.#writeError(writer, first + k, errors[first + k])
      }
    } else if (base && sameRow(row, base)) this.#writeForm(writer, formAt, AS_GUESSED)
    else {
      this.#writeForm(writer, formAt, SPELT_OUT)
      if (wire.isBuffer) writer.count(row.length / codecs.length)
      for (let i = 0; i < row.length; i++) {
        const k = i % codecs.length
        if (codecs[k].form !== 'integer') writeCell(writer, codecs[k], row[i], base?.[i])
        else this.#writeError(writer, first + k, ((row[i] as number) - ((base?.[i] as number) ?? 0)) | 0)
      }
    }
  }

  /** Reads one row. It is `base` itself if nothing has changed. */
  read(reader: BitReader, wire: WireType, base: Row | undefined, older: Row | undefined): Row {
    const { codecs } = wire
    if (!codecs.length) return base ?? []
    const formAt = base ? wire.index : wire.index + (this.#forms.length >> 1)
    const first = base ? wire.offset : wire.offset + (this.#sums.length >> 1)
    if (reader.bit()) this.#forms[formAt] = (this.#forms[formAt] + 1 + reader.bit()) % 3
    const form = this.#forms[formAt]
    if (base && form === AS_GUESSED && (older === base || !older || !wire.isPlain)) return base
    const row: Cell[] = []
    if (wire.isPlain) {
      for (let k = 0; k < codecs.length; k++) {
        if (form === SPELT_OUT) this.#errors[first + k] = this.#readError(reader, first + k)
        const error = form === AS_GUESSED ? 0 : this.#errors[first + k]
        row.push(checked(codecs[k], (guess(codecs[k], k, base, older, this.reach) + error) | 0))
      }
      return base && sameRow(row, base) ? base : row
    }
    if (form !== SPELT_OUT) throw new Malformed(`a row of ${wire.type.name} refers to none`)
    // Every cell takes at least a bit.
    const length = codecs.length * (wire.isBuffer ? reader.count(reader.left / codecs.length) : 1)
    for (let i = 0; i < length; i++) {
      const k = i % codecs.length
      if (codecs[k].form !== 'integer') row.push(readCell(reader, codecs[k], base?.[i]))
      else row.push(checked(codecs[k], (((base?.[i] as number) ?? 0) + this.#readError(reader, first + k)) | 0))
    }
    return row
  }
}
