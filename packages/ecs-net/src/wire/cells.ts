// The plain coding of cells, each against an earlier one, for inputs and messages and the odd fields of snapshots.

import type { Cell, FieldCodec } from '../protocol/field-codec.ts'
import { type BitReader, type BitWriter, Malformed, unzigzag, zigzag } from './bits.ts'

/** What a cell is coded against when there is no earlier one. */
export function blankCell(codec: FieldCodec): Cell {
  return codec.form === 'text' ? '' : 0
}

/** Appends a cell. If it equals `base` it takes one bit. */
export function writeCell(writer: BitWriter, codec: FieldCodec, cell: Cell, base = blankCell(codec)): void {
  if (codec.form === 'integer') {
    writer.count(zigzag((cell as number) - (base as number)))
    return
  }
  const differs = !Object.is(cell, base)
  writer.bits(+differs, 1)
  if (differs && codec.form === 'text') writer.text(cell as string)
  else if (differs) writer.double(cell as number)
}

/** Refuses a cell that its field cannot hold. */
export function checked(codec: FieldCodec, cell: Cell): Cell {
  if (!codec.accepts(cell)) throw new Malformed(`field "${codec.name}" is out of range`)
  return cell
}

/** Reads a cell. */
export function readCell(reader: BitReader, codec: FieldCodec, base = blankCell(codec)): Cell {
  if (codec.form === 'integer') return checked(codec, ((base as number) + unzigzag(reader.count())) | 0)
  if (!reader.bit()) return base
  return codec.form === 'text' ? reader.text() : reader.double()
}

/** Reads a cell of an input or a message, where a NaN or an infinity would poison the simulation. */
export function readFiniteCell(reader: BitReader, codec: FieldCodec, base?: Cell): Cell {
  const cell = readCell(reader, codec, base)
  const value = codec.toValue(cell)
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Malformed(`field "${codec.name}" is not finite`)
  return cell
}
