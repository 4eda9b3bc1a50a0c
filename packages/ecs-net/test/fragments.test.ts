import { expect, test } from 'vitest'
import { Assembler, split } from '../src/wire/fragments.ts'

test('a piece whose packet was lost is never joined to a later packet', () => {
  const assembler = new Assembler()
  const wrong = []
  assembler.add(split(Uint8Array.of(255, 255, 255, 255), 7, 0)[1])
  for (let id = 1; id < 70_000; id++) {
    const packet = new Uint8Array(4).fill(id % 251)
    const pieces = split(packet, 7, id).map((piece) => assembler.add(piece))
    if (pieces.at(-1)?.join() !== packet.join()) wrong.push(id)
  }
  expect(wrong).toEqual([])
})
