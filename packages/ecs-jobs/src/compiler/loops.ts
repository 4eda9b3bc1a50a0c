// A kernel's loops are sure to end, and all rows go round them together. A row may leave early; it is then
// masked off, and the loop stops when no row is left.

import type { AnyNode, ForOfStatement, ForStatement, WhileStatement } from 'acorn'
import { type Counter, conjuncts, countersOf, courseOf } from './counter.ts'
import { type Context, evaluate } from './expressions.ts'
import type { Target } from './flow.ts'
import { carried, lane, not, op, scalar } from './graph.ts'
import { add, constant, num, within } from './numbers.ts'
import { Refusal } from './refusal.ts'
import { flatten, rebuild } from './shapes.ts'
import { isTruthy, only, toNumber, type Value } from './values.ts'

/** What is assumed of a loop whose end is a parameter, when estimating its cost. */
const USUAL_TRIPS = 8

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

function endless(node: AnyNode): Refusal {
  return new Refusal(
    'is a loop without a known end',
    'Step a counter by a constant, between ends that are constants, integer parameters or the length of a list: ' +
      'for (let i = 0; i < 8; i++). Compare it in the condition, with < or >, and leave early with break.',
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
  const update = node.type === 'ForStatement' ? node.update : undefined
  const tests = node.test ? conjuncts(node.test) : []
  const round = () => {
    body()
    if (update) evaluate(update, context, true)
  }
  const counters = countersOf(tests, node, update, context)
  if (!counters.some((counter) => loopByCounter(counter, tests, context, exit, round))) throw endless(node)
}

/** Builds a loop that `counter` is sure to end. If that is not sure, it does nothing and gives false. */
function loopByCounter(counter: Counter, tests: AnyNode[], context: Context, exit: Target, round: () => void): boolean {
  const { flow } = context
  const { variable, start, operator } = counter
  const place = tests.indexOf(counter.test)
  const leaveUnless = (test: AnyNode) => flow.jump(exit, not(isTruthy(evaluate(test, context))))
  // The step shows only after a round has been walked. If this guess was wrong, the round is walked again.
  let guess: number | undefined

  const built = flow.repeat((loop) => {
    const course = courseOf(counter, context)
    if (!course || course.bound.f64()[0].region === loop) return false
    const { bound, lead, direction, meets } = course
    const step = guess ?? direction
    const ends = [start.min, start.max, (direction > 0 ? bound.max : bound.min) - lead + step]
    const shape = only(num(within(start.precision, ends, start.whole && Number.isInteger(step), start.minusZero), {}))
    const held = flatten(shape, only(start)).map((first) => carried(loop, first, true))
    let count = toNumber(rebuild(shape, held))
    if (operator === '<' && count.whole && start.min >= 0 && lead >= 0) count = { ...count, indexOf: bound.lengthOf }
    for (const [i, next] of flatten(shape, only(add(count, constant(step)))).entries()) held[i].next = next
    const span = ((bound.constant ?? Number.NaN) - (start.constant ?? Number.NaN)) / step
    loop.trips = bound.lengthOf ?? (Number.isNaN(span) ? USUAL_TRIPS : Math.max(span, 1))

    flow.write(variable, only(count))
    tests.slice(0, place).forEach(leaveUnless)
    const holds = isTruthy(evaluate(counter.test, context))
    tests.slice(place + 1).forEach(leaveUnless)
    round()

    if (flow.reachable) {
      const taken = toNumber(flow.read(variable)).step
      if (taken?.from !== count || !Number.isFinite(taken.by) || Math.sign(taken.by) !== direction) return false
      if ((meets && taken.by !== direction) || (lead !== 0 && !Number.isInteger(taken.by))) return false
      if (taken.by !== step) {
        guess = taken.by
        return undefined
      }
    }
    return lane(holds, 0)
  })
  if (!built) return false
  // The test that ends the loop belongs to no round, and yet may step the counter or fail.
  tests.slice(0, place).forEach(leaveUnless)
  evaluate(counter.test, context)
  return true
}
