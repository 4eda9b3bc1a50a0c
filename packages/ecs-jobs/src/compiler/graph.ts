// The lowest form of a kernel: a graph of WebAssembly instructions without side effects.
//
// A vector holds one value for each of four rows. Equal nodes are one object, so common subexpressions
// are computed once and identity is a cheap proof of equality. Each node belongs to the outermost region
// that has all its inputs, which hoists whatever a loop does not change. Only what a store needs is emitted.

/** A place in the emitted code: once a chunk, once for each four rows, or inside a loop. */
export interface Region {
  readonly depth: number
}

/** A loop that repeats while the scalar `condition` is not 0. */
export interface Loop extends Region {
  readonly parent: Region
  /** How often it repeats: a number, or the name of the list whose length tells. Only for estimates of cost. */
  trips: number | string
  condition: Node
}

/** One instruction and its inputs. */
export interface Node {
  readonly id: number
  /** The instruction with its immediates, as text. */
  readonly op: string
  readonly args: readonly Node[]
  readonly region: Region
  /** Whether all rows have the same value. */
  readonly uniform: boolean
  readonly scalar: boolean
  /** For a value that a loop carries: its value in the next round. `args[0]` is its first. */
  next?: Node
}

/** Code that runs once for each chunk. */
export const CHUNK: Region = { depth: 0 }
/** Code that runs once for each four rows. */
export const ROWS: Region = { depth: 1 }

const SCALAR = /^(i32\.|local\.get|v128\.any_true|i32x4\.extract_lane)/
const known = new Map<string, Node>()
let nextId = 0

function fixed(text: string): Node {
  return { id: nextId++, op: text, args: [], region: CHUNK, uniform: true, scalar: false }
}

/** The mask of all rows. */
export const TRUE = fixed('v128.const i32x4 -1 -1 -1 -1')
/** The mask of no row, and the vector of zeros. */
export const FALSE = fixed('v128.const i32x4 0 0 0 0')

/** Lets go of the nodes of the last kernel. */
export function forgetNodes(): void {
  known.clear()
}

/** The node for an instruction. */
export function op(text: string, ...args: Node[]): Node {
  if (text === TRUE.op) return TRUE
  if (text === FALSE.op) return FALSE
  const key = `${text}:${args.map((arg) => arg.id)}`
  let node = known.get(key)
  if (!node) {
    let region = CHUNK
    for (const arg of args) if (arg.region.depth > region.depth) region = arg.region
    const uniform = args.every((arg) => arg.uniform)
    node = { id: nextId++, op: text, args, region, uniform, scalar: SCALAR.test(text) }
    known.set(key, node)
  }
  return node
}

/** A read of four rows of a column. */
export function rowInput(text: string): Node {
  return { id: nextId++, op: text, args: [], region: ROWS, uniform: false, scalar: false }
}

/** A value that `loop` carries from round to round. Set its `next` before emitting. */
export function carried(loop: Loop, first: Node, uniform = false): Node {
  return { id: nextId++, op: 'carried', args: [first], region: loop, uniform, scalar: first.scalar }
}

/** What a carried value holds once its loop has ended. */
export function after(node: Node): Node {
  const { parent } = node.region as Loop
  return { id: nextId++, op: 'after', args: [node], region: parent, uniform: false, scalar: node.scalar }
}

function floatText(value: number): string {
  if (Number.isNaN(value)) return 'nan'
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf'
  return Object.is(value, -0) ? '-0' : String(value)
}

/** A scalar integer. */
export const scalar = (value: number): Node => op(`i32.const ${value | 0}`)
/** An integer in all four lanes. */
export const ints = (value: number): Node => op(`v128.const i32x4${` ${value | 0}`.repeat(4)}`)
/** An `f32` in all four lanes. */
export const floats = (value: number): Node => op(`v128.const f32x4${` ${floatText(Math.fround(value))}`.repeat(4)}`)
/** An `f64` in both lanes. */
export const doubles = (value: number): Node => op(`v128.const f64x2${` ${floatText(value)}`.repeat(2)}`)

/** One lane of a vector of integers, as a scalar. */
export function lane(vector: Node, index: number): Node {
  return vector.op === 'i32x4.splat' ? vector.args[0] : op(`i32x4.extract_lane ${index}`, vector)
}

/** The rows that are not in a mask. */
export function not(a: Node): Node {
  if (a === TRUE) return FALSE
  if (a === FALSE) return TRUE
  return a.op === 'v128.not' ? a.args[0] : op('v128.not', a)
}

function implies(a: Node, b: Node, depth = 6): boolean {
  if (a === b || a === FALSE || b === TRUE) return true
  return depth > 0 && a.op === 'v128.and' && a.args.some((arg) => implies(arg, b, depth - 1))
}

/** The rows in both masks. */
export function and(a: Node, b: Node): Node {
  if (implies(a, b)) return a
  if (implies(b, a)) return b
  return implies(a, not(b)) || implies(b, not(a)) ? FALSE : op('v128.and', a, b)
}

/** The rows in either mask. */
export function or(a: Node, b: Node): Node {
  if (implies(a, b)) return b
  if (implies(b, a)) return a
  if (a === not(b)) return TRUE
  // The two sides of a branch, meeting again.
  const siblings = a.op === 'v128.and' && b.op === a.op && a.args[0] === b.args[0] && a.args[1] === not(b.args[1])
  return siblings ? a.args[0] : op('v128.or', a, b)
}

/** `a` in the rows of `mask` and `b` in the others. */
export function select(mask: Node, a: Node, b: Node): Node {
  if (mask === TRUE || a === b) return a
  if (mask === FALSE) return b
  if (a === TRUE && b === FALSE) return mask
  if (a === FALSE && b === TRUE) return not(mask)
  if (mask.op === 'v128.not') return select(mask.args[0], b, a)
  if (b === FALSE) return op('v128.and', mask, a)
  if (mask.op === 'f32x4.lt') {
    // A running minimum or maximum is one instruction, with the same result for NaN and -0.
    const [low, high] = mask.args
    if (a === low && b === high) return op('f32x4.pmin', b, a)
    if (a === high && b === low) return op('f32x4.pmax', b, a)
  }
  return op('v128.bitselect', a, b, mask)
}
