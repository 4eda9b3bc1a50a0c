// A kernel's loops are sure to end, and all rows go round them together. A row may leave early; it is then
// masked off, and the loop stops when no row is left.

import type { AnyNode, BinaryExpression, ForOfStatement, ForStatement, WhileStatement } from 'acorn'
import { type Context, evaluate } from './expressions.ts'
import type { Target } from './flow.ts'
import { carried, lane, not, op, scalar } from './graph.ts'
import { add, constant, FLOAT, isUniform, type Num, num, within } from './numbers.ts'
import { binary } from './operators.ts'
import { Refusal } from './refusal.ts'
import { flatten, rebuild } from './shapes.ts'
import { assignedIn } from './syntax.ts'
import { isTruthy, only, toNumber, type Value, type Variable } from './values.ts'

/** What is assumed of a loop whose end is a parameter, when estimating its cost. */
const USUAL_TRIPS = 8
const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' }

/** Builds a `for...of` loop. `body` walks one round for an item. */
export function loopOverList(node: ForOfStatement, context: Context, body: (item: Value) => void): void {
  const [first, ...others] = evaluate(node.right, context)
  if (first?.atom.kind !== 'list' || others.length > 0 || node.await) {
    throw new Refusal('is not a list parameter', 'Declare one: { players: list({ x: f32, y: f32 }) }.', node.right)
  }
  const list = first.atom
  const end = op('i32.add', list.start, op('i32.mul', lane(list.length.i32(), 0), scalar(list.stride)))
  context.flow.repeat((loop) => {
    const address = carried(loop, list.start, true)
    address.next = op('i32.add', address, scalar(list.stride))
    loop.trips = list.name
    body(only({ kind: 'item', list, address: op('i32x4.splat', address) }))
    return op('i32.ne', address, end)
  })
}

interface Counter {
  readonly variable: Variable
  readonly start: Num
  /** The loop runs while `counter operator bound`. */
  readonly operator: string
  readonly bound: AnyNode
  readonly test: BinaryExpression
}

function conjuncts(test: AnyNode): AnyNode[] {
  const both = test.type === 'LogicalExpression' && test.operator === '&&'
  return both ? [...conjuncts(test.left), ...conjuncts(test.right)] : [test]
}

/** The first variable that `tests` compare, that starts alike in all rows, and that `stepping` assigns. */
function findCounter(tests: AnyNode[], stepping: AnyNode, { flow, scope }: Context): Counter | undefined {
  const assigned = assignedIn(stepping).map((target) => target.type === 'Identifier' && target.name)
  for (const test of tests) {
    if (assignedIn(test).length > 0) break
    if (test.type !== 'BinaryExpression' || !Object.hasOwn(MIRRORED, test.operator)) continue
    for (const [side, operator, bound] of [
      [test.left, test.operator, test.right],
      [test.right, MIRRORED[test.operator], test.left],
    ] as const) {
      if (side.type !== 'Identifier' || !assigned.includes(side.name)) continue
      const variable = scope.find(side.name)
      const start = toNumber(flow.read(variable))
      if (isCountable(start)) return { variable, start, operator, bound, test }
    }
  }
  return undefined
}

const isCountable = (a: Num) => a.precision !== FLOAT && Number.isFinite(a.min) && isUniform(a)

function endless(node: AnyNode): Refusal {
  return new Refusal(
    'is a loop without a known end',
    'Step a counter by a constant, between ends that are constants, integer parameters or the length of a list: ' +
      'for (let i = 0; i < 8; i++). Leave early with break.',
    node,
  )
}

/** Builds a `for` or `while` loop. `body` walks one round, and `exit` is where `break` lands. */
export function loopOverRange(
  node: ForStatement | WhileStatement,
  context: Context,
  exit: Target,
  body: () => void,
): void {
  const { flow } = context
  const update = node.type === 'ForStatement' ? node.update : undefined
  const tests = node.test ? conjuncts(node.test) : []
  const counter = (update && findCounter(tests, update, context)) || findCounter(tests, node, context)
  if (!counter) throw endless(node)
  const { variable, start, operator } = counter
  const direction = operator[0] === '<' ? 1 : -1
  // The step shows only after a round has been walked. If this guess was wrong, the round is walked again.
  let step = direction

  flow.repeat((loop) => {
    const bound = toNumber(evaluate(counter.bound, context))
    if (!isCountable(bound) || bound.f64()[0].region === loop) throw endless(node)
    const ends = [start.min, start.max, (direction > 0 ? bound.max : bound.min) + step]
    const shape = only(num(within(start.precision, ends, start.whole && Number.isInteger(step), start.minusZero), {}))
    const held = flatten(shape, only(start)).map((first) => carried(loop, first, true))
    let count = toNumber(rebuild(shape, held))
    if (operator === '<' && count.whole && start.min >= 0) count = { ...count, indexOf: bound.lengthOf }
    for (const [i, next] of flatten(shape, only(add(count, constant(step)))).entries()) held[i].next = next
    const span = ((bound.constant ?? Number.NaN) - (start.constant ?? Number.NaN)) / step
    loop.trips = bound.lengthOf ?? (Number.isNaN(span) ? USUAL_TRIPS : Math.max(span, 1))

    flow.write(variable, only(count))
    for (const test of tests) if (test !== counter.test) flow.jump(exit, not(isTruthy(evaluate(test, context))))
    body()
    if (update) evaluate(update, context)

    if (flow.reachable) {
      const taken = toNumber(flow.read(variable)).step
      if (taken?.from !== count || !Number.isFinite(taken.by) || Math.sign(taken.by) !== direction) throw endless(node)
      if (taken.by !== step) {
        step = taken.by
        return undefined
      }
    }
    return lane(isTruthy(binary(operator, only(count), only(bound))), 0)
  })
}
