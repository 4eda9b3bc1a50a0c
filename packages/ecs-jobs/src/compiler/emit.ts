// Writes a kernel's graph as a WebAssembly module, in text.
//
//   $rows(args, chunk, from, count, out)   does `count` rows of one chunk, four at a time, and gives 1 if a row
//                                          failed. With `out` 0 it writes to the columns. Otherwise it writes
//                                          only to `out`: one stretch of `count` values for each written column.
//   $commit(chunk, from, count, out)       copies those stretches to the columns.
//   $chunks(args, chunk, end)              does all rows of a run of records.
//
// Rows need not be aligned. The last four may reach past `count`: the surplus lanes are computed from whatever
// lies there, and the store puts back the very bytes it found in their place.

import type { Cell } from '../cells.ts'
import { type Cost, isMemoryBound } from './cost.ts'
import { REMAINDER } from './elementary.ts'
import { CHUNK, FALSE, type Loop, type Node, type Region, ROWS } from './graph.ts'
import { addressText, type Column, loadText } from './inputs.ts'

/** A column that the function writes, and its new value. */
export interface Store {
  readonly column: Column
  readonly value: Node
}

/** A module that waits only for the declaration of its memory. */
export interface Emitted {
  text(sharedMemory: boolean): string
  /** The cost of four rows. */
  readonly cost: Cost
  /** How many bytes of one row it reads or writes. */
  readonly touchedBytes: number
  /** How many bytes of one row it writes. */
  readonly writtenBytes: number
}

const NARROW: Record<number, [store: string, shuffle: string]> = {
  2: ['v128.store64_lane', '0 1 4 5 8 9 12 13 0 1 4 5 8 9 12 13'],
  1: ['v128.store32_lane', '0 4 8 12 0 4 8 12 0 4 8 12 0 4 8 12'],
}
const REMAINDER_COST = 60
/** A body of up to this many instructions spends much of its time on looping, and is unrolled. */
const SMALL_BODY = 48

const indent = (lines: string[], by = 2) => lines.map((line) => ' '.repeat(by) + line)

/** Lines as they are in one copy of an unrolled loop. */
const inCopy = (lines: string[], copy: number) =>
  lines.map((line) => line.replace(/@(\d+) /g, (_, bytes) => (copy > 0 ? `offset=${copy * bytes} ` : '')))

function storeText(address: string, { bytes }: Cell, value: string): string {
  if (bytes === 4) return `(v128.store ${address} ${value})`
  const [store, shuffle] = NARROW[bytes]
  // The lane comes between the offset and the operands.
  return `(${store} ${address.replace(' ', ' 0 ')} (i8x16.shuffle ${shuffle} ${value} (v128.const i64x2 0 0)))`
}

/** The carried values that some root needs, by loop. */
function findCarried(roots: Node[]): Map<Region, Node[]> {
  const carried = new Map<Region, Node[]>()
  const reached = new Set(roots)
  for (const node of reached) {
    for (const arg of node.args) reached.add(arg)
    if (!node.next) continue
    reached.add(node.next).add((node.region as Loop).condition)
    carried.set(node.region, [...(carried.get(node.region) ?? []), node])
  }
  return carried
}

/** Orders nodes into the lines of their regions, each after its inputs. */
class Scheduler {
  readonly locals: string[] = []
  readonly #names = new Map<Node, string>()
  readonly #blocks = new Map<Region, { lines: string[]; cost: Cost }>()
  readonly #carried: Map<Region, Node[]>

  constructor(roots: Node[]) {
    this.#carried = findCarried(roots)
  }

  block(region: Region): { lines: string[]; cost: Cost } {
    const block = this.#blocks.get(region) ?? { lines: [], cost: { instructions: 0, loops: [] } }
    this.#blocks.set(region, block)
    return block
  }

  /** The text that gives a node's value. What computes it is scheduled first. */
  use(node: Node): string {
    if (node.scalar && node.args.length === 0) return `(${node.op})`
    if (node.op === 'after') {
      if (!this.#names.has(node.args[0])) this.#loop(node.args[0].region as Loop)
      return this.use(node.args[0])
    }
    if (!this.#names.has(node)) {
      const instruction = [node.op, ...node.args.map((arg) => this.use(arg))].join(' ')
      const { lines, cost } = this.block(node.region)
      lines.push(`(local.set ${this.#declare(node)} (${instruction}))`)
      cost.instructions += node.op.startsWith('call') ? REMAINDER_COST : 1
    }
    return `(local.get ${this.#names.get(node)})`
  }

  #declare(node: Node): string {
    const name = `$${node.scalar ? 's' : 'v'}${this.locals.length}`
    this.locals.push(`(local ${name} ${node.scalar ? 'i32' : 'v128'})`)
    this.#names.set(node, name)
    return name
  }

  #loop(loop: Loop): void {
    const carried = this.#carried.get(loop) as Node[]
    const firsts = carried.map((node) => this.use(node.args[0]))
    const names = carried.map((node) => this.#declare(node))
    const { lines, cost } = this.block(loop)
    lines.push(`(br_if 1 (i32.eqz ${this.use(loop.condition)}))`)
    // All next values go on the stack before any is set, since one may be another's old value.
    const nexts = carried.map((node) => this.use(node.next as Node))
    lines.push(
      nexts.join(' '),
      names
        .map((name) => `(local.set ${name})`)
        .reverse()
        .join(' '),
      '(br 0)))',
    )
    const parent = this.block(loop.parent)
    parent.lines.push(...names.map((name, i) => `(local.set ${name} ${firsts[i]})`), '(block (loop', ...indent(lines))
    parent.cost.loops.push({ trips: loop.trips, cost })
  }
}

/** The module for a kernel. `failed` is the mask of failed rows, and a record has `recordBytes` bytes. */
export function emit(columns: readonly Column[], stores: readonly Store[], failed: Node, recordBytes: number): Emitted {
  const scheduler = new Scheduler([...stores.map(({ value }) => value), failed])
  const results = stores.map(({ value }) => scheduler.use(value))
  const failure = failed === FALSE ? undefined : scheduler.use(failed)
  const { lines: rows, cost } = scheduler.block(ROWS)
  const touchedBytes = columns.reduce((sum, { cell }) => sum + cell.bytes, 0)
  // Which of two NaNs an operation gives depends on how far the engine has optimised it, and so on timing. A kernel
  // that may run on threads stores one NaN only. The others would lose a sixth of their speed to that.
  const alone = cost.loops.length === 0 && isMemoryBound(cost.instructions, touchedBytes)
  const values = results.map((text, i) =>
    stores[i].column.isFloat && !alone ? `(v128.or ${text} (f32x4.ne ${text} ${text}))` : text,
  )

  const base = ({ at }: Column) => `(i32.load offset=${at * 4} (local.get $chunk))`
  const scaled = (name: string, by: number) => `(i32.mul (local.get ${name}) (i32.const ${by}))`
  const first = (column: Column) => `(i32.add ${base(column)} ${scaled('$from', column.cell.bytes)})`
  const ifPresent = (column: Column, line: string) => (column.optional ? `(if ${base(column)} (then ${line}))` : line)
  // Stretches lie a multiple of four values apart, so that the surplus lanes of one stay out of the next.
  let writtenBytes = 0
  const stretches = stores.map(({ column }) => {
    const start = `(i32.add (local.get $out) ${scaled('$span', writtenBytes)})`
    writtenBytes += column.cell.bytes
    return start
  })
  const span = '(local.set $span (i32.and (i32.add (local.get $count) (i32.const 3)) (i32.const -4)))'

  const finish = (last: boolean, side = 'out') => [
    ...stores.map(({ column }, i) => {
      const address = addressText(`$${side}${column.at}`, column.cell)
      const blended = `(v128.bitselect ${values[i]} (${loadText(address, column.cell)}) (local.get $live))`
      return ifPresent(column, storeText(address, column.cell, last ? blended : values[i]))
    }),
    ...(failure
      ? [
          `(local.set $failed (v128.or (local.get $failed) ${last ? `(v128.and ${failure} (local.get $live))` : failure}))`,
        ]
      : []),
  ]

  const copies = cost.instructions <= SMALL_BODY / 3 ? 8 : 4
  // It works in place only: with one pointer for each column it is a tenth faster than with two.
  const unrolled = [
    '(block $few (br_if $few (local.get $out)) (loop $many',
    `  (br_if $few (i32.gt_u (i32.add (local.get $at) (i32.const ${copies * 16})) (local.get $last)))`,
    ...indent(Array.from({ length: copies }, (_, copy) => inCopy([...rows, ...finish(false, 'in')], copy)).flat()),
    `  (local.set $at (i32.add (local.get $at) (i32.const ${copies * 16})))`,
    '  (br $many)))',
  ]

  const functions = [
    '(func $rows (export "rows")',
    '  (param $args i32) (param $chunk i32) (param $from i32) (param $count i32) (param $out i32) (result i32)',
    '  (local $at i32) (local $last i32) (local $span i32) (local $live v128) (local $failed v128)',
    // Names become comments only with everything but letters and digits taken out.
    ...columns.map(
      ({ at, label }) => `  (local $in${at} i32) (local $out${at} i32) ;; ${label.replace(/[^\w.]/g, '_')}`,
    ),
    `  ${scheduler.locals.join(' ')}`,
    `  ${span}`,
    '  (local.set $last (i32.shl (i32.sub (local.get $span) (i32.const 4)) (i32.const 2)))',
    ...columns.map((column) => `  (local.set $in${column.at} ${first(column)})`),
    ...stores.map(
      ({ column: { at } }, i) =>
        `  (local.set $out${at} (select ${stretches[i]} (local.get $in${at}) (local.get $out)))`,
    ),
    ...indent(scheduler.block(CHUNK).lines),
    ...indent(cost.instructions <= SMALL_BODY && cost.loops.length === 0 ? unrolled : []),
    '  (block $tail (loop $next',
    ...indent(rows, 4),
    '    (br_if $tail (i32.eq (local.get $at) (local.get $last)))',
    ...indent(finish(false), 4),
    '    (local.set $at (i32.add (local.get $at) (i32.const 16)))',
    '    (br $next)))',
    '  (local.set $live (i32x4.lt_s (v128.const i32x4 -4 -3 -2 -1)',
    '    (i32x4.splat (i32.sub (local.get $count) (local.get $span)))))',
    ...indent(finish(true)),
    '  (v128.any_true (local.get $failed)))',
    '(func $commit (export "commit") (param $chunk i32) (param $from i32) (param $count i32) (param $out i32)',
    '  (local $span i32)',
    `  ${span}`,
    ...stores.map(({ column }, i) => {
      const copy = `(memory.copy ${first(column)} ${stretches[i]} ${scaled('$count', column.cell.bytes)})`
      return `  ${ifPresent(column, copy)}`
    }),
    ')',
    '(func $chunks (export "chunks") (param $args i32) (param $chunk i32) (param $end i32) (result i32)',
    '  (local $failed i32)',
    '  (loop $next',
    '    (local.set $failed (i32.or (local.get $failed)',
    '      (call $rows (local.get $args) (local.get $chunk) (i32.const 0) (i32.load (local.get $chunk)) (i32.const 0))))',
    `    (local.set $chunk (i32.add (local.get $chunk) (i32.const ${recordBytes})))`,
    '    (br_if $next (i32.ne (local.get $chunk) (local.get $end))))',
    '  (local.get $failed))',
  ]
  const body = indent(inCopy(functions, 0)).join('\n')
  const support = body.includes('(call $remainder') ? `${REMAINDER}\n` : ''
  const memory = (shared: boolean) => `(import "shoal" "memory" (memory 1 65536${shared ? ' shared' : ''}))`
  return { cost, touchedBytes, writtenBytes, text: (shared) => `(module\n  ${memory(shared)}\n${body}\n${support})\n` }
}
