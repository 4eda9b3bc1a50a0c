import { not } from './graph.ts'
import { power } from './math.ts'
import {
  add,
  bitwise,
  compare,
  constant,
  divide,
  multiply,
  type Num,
  negate,
  remainder,
  shift,
  subtract,
} from './numbers.ts'
import { Refusal } from './refusal.ts'
import { areEqual, boolean, isTruthy, only, toNumber, UNDEFINED, type Value } from './values.ts'

/** Each operator on two constants, and on anything else. */
const ARITHMETIC: Record<string, [(a: number, b: number) => number, (a: Num, b: Num) => Num]> = {
  '+': [(a, b) => a + b, add],
  '-': [(a, b) => a - b, subtract],
  '*': [(a, b) => a * b, multiply],
  '/': [(a, b) => a / b, divide],
  '%': [(a, b) => a % b, remainder],
  '**': [(a, b) => a ** b, power],
  '&': [(a, b) => a & b, (a, b) => bitwise('and', a, b)],
  '|': [(a, b) => a | b, (a, b) => bitwise('or', a, b)],
  '^': [(a, b) => a ^ b, (a, b) => bitwise('xor', a, b)],
  '<<': [(a, b) => a << b, (a, b) => shift('shl', a, b)],
  '>>': [(a, b) => a >> b, (a, b) => shift('shr_s', a, b)],
  '>>>': [(a, b) => a >>> b, (a, b) => shift('shr_u', a, b)],
}

function unknownOperator(operator: string): Refusal {
  return new Refusal(
    `uses \`${operator}\``,
    'Use arithmetic, comparisons and logic. Test for absence with === undefined.',
  )
}

/** `left operator right`, for any operator that evaluates both sides. */
export function binary(operator: string, left: Value, right: Value): Value {
  if (/^[=!]==?$/.test(operator)) {
    const equal = areEqual(left, right, operator.length === 2)
    return boolean(operator[0] === '=' ? equal : not(equal))
  }
  const ordering = /^[<>]=?$/.test(operator)
  if (!ordering && !Object.hasOwn(ARITHMETIC, operator)) throw unknownOperator(operator)
  const a = toNumber(left)
  const b = toNumber(right)
  if (ordering) {
    const test = operator.length === 2 ? 'le' : 'lt'
    return boolean(operator[0] === '<' ? compare(test, a, b) : compare(test, b, a))
  }
  const [fold, build] = ARITHMETIC[operator]
  const known = a.constant !== undefined && b.constant !== undefined
  return only(known ? constant(fold(a.constant, b.constant)) : build(a, b))
}

/** `operator value` */
export function unary(operator: string, value: Value): Value {
  if (operator === '!') return boolean(not(isTruthy(value)))
  if (operator === '-') return only(negate(toNumber(value)))
  if (operator === '+') return only(toNumber(value))
  if (operator === '~') return binary('^', value, only(constant(-1)))
  if (operator === 'void') return UNDEFINED
  throw unknownOperator(operator)
}
