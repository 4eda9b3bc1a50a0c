// A loop carries each variable that it assigns in a fixed set of vectors. A shape says which: it is a value of
// which only the types of the cases and the facts of the number count. Shapes only ever widen, in a few large
// steps, so the search for a shape that fits every round ends quickly.

import { FALSE, type Node, TRUE } from './graph.ts'
import { anyNumber, type Facts, joinFacts, naturalForm, num, signOf, within } from './numbers.ts'
import { type Atom, sameType, type Value } from './values.ts'

function widenFacts(known: Facts, seen: Facts): Facts | undefined {
  const both = joinFacts(known, seen)
  const grew = both.min < known.min || both.max > known.max
  if (!grew) {
    const same = both.precision === known.precision && both.whole === known.whole && both.minusZero === known.minusZero
    return same ? undefined : both
  }
  const sign = signOf(both)
  if (!sign) return anyNumber(both.precision)
  const natural = both.min >= 0
  return within(
    both.precision,
    [natural ? 0 : -(2 ** 31), sign === 's' ? 2 ** 31 - 1 : 2 ** 32 - 1],
    true,
    both.minusZero,
  )
}

/** A shape that also fits `value`: the same object if it already does. */
export function widen(shape: Value, value: Value): Value {
  let wider = shape
  for (const entry of value) {
    const { atom } = entry
    const known = shape.find((other) => sameType(other.atom, atom))
    if (!known) wider = [...wider, entry]
    else if (atom.kind === 'number') {
      const facts = widenFacts(known.atom as Facts, atom)
      if (facts) wider = wider.map((other) => (other === known ? { when: TRUE, atom: num(facts, {}) } : other))
    }
  }
  return wider
}

function vectorsOf(shape: Atom, atom: Atom | undefined): readonly Node[] {
  if (shape.kind === 'number') {
    const form = naturalForm(shape)
    if (atom?.kind !== 'number') return form === 'f64' ? [FALSE, FALSE] : [FALSE]
    return form === 'f64' ? atom.f64() : [atom[form]()]
  }
  if (shape.kind === 'boolean') return [atom?.kind === 'boolean' ? atom.mask : FALSE]
  if (shape.kind === 'enum') return [atom?.kind === 'enum' ? atom.index : FALSE]
  if (shape.kind === 'item') return [atom?.kind === 'item' ? atom.address : FALSE]
  return []
}

/** The vectors that hold `value` in a shape. */
export function flatten(shape: Value, value: Value): Node[] {
  return shape.flatMap(({ atom }) => {
    const entry = value.find((other) => sameType(other.atom, atom))
    return [entry?.when ?? FALSE, ...vectorsOf(atom, entry?.atom)]
  })
}

/** The value that some vectors hold in a shape. */
export function rebuild(shape: Value, vectors: readonly Node[]): Value {
  let at = 0
  const take = () => vectors[at++]
  const fill = (atom: Atom): Atom => {
    if (atom.kind === 'boolean') return { ...atom, mask: take() }
    if (atom.kind === 'enum') return { ...atom, index: take() }
    if (atom.kind === 'item') return { ...atom, address: take() }
    if (atom.kind !== 'number') return atom
    const form = naturalForm(atom)
    const first = take()
    const held = form === 'f64' ? [first, take()] : first
    return num(atom, { [form]: () => held })
  }
  return shape.map(({ atom }) => {
    const when = take()
    return { when: shape.length === 1 ? TRUE : when, atom: fill(atom) }
  })
}
