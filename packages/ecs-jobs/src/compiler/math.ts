import { ELEMENTARY, hypot } from './elementary.ts'
import { doubles, ints, type Node, op, scalar, select } from './graph.ts'
import {
  absolute,
  anyNumber,
  compare,
  compute,
  constant,
  demote,
  FLOAT,
  type Formula,
  float,
  halves,
  integer,
  joinFacts,
  multiply,
  type Num,
  num,
  precisionOf,
  selectNumber,
  signOf,
  WIDE,
  within,
} from './numbers.ts'

const NOT_A_NUMBER = constant(Number.NaN)

function approximate(formula: (...args: Node[]) => Node, args: Num[]): Num {
  return float(demote(halves(formula, ...args.map((arg) => arg.f64()))))
}

function rounding(name: 'floor' | 'ceil' | 'trunc' | 'round'): (a: Num) => Num {
  // WebAssembly's `nearest` takes ties to even. JavaScript takes them up.
  const tiesUp: Formula = (is, value, x) => {
    const above = is('ceil', x)
    return is('sub', above, op('v128.and', is('gt', is('sub', above, value(0.5)), x), value(1)))
  }
  return (a) => {
    if (a.whole) return a
    const facts = within(a.precision, [Math[name](a.min), Math[name](a.max)], true, a.minusZero || a.min < 0)
    return compute(facts, [a], name === 'round' ? tiesUp : (is, _, x) => is(name, x))
  }
}

function extreme(name: 'min' | 'max', a: Num, b: Num): Num {
  if (a.constant !== undefined && b.constant === undefined) return extreme(name, b, a)
  const both = joinFacts(a, b)
  const ends = Number.isFinite(both.min) ? [Math[name](a.min, b.min), Math[name](a.max, b.max)] : [Number.NaN]
  const sign = signOf(both)
  const formula: Formula = (is, value, x, y) => {
    // The full instruction is slow on x86. The short one errs only for a NaN on its right and between zeros.
    if (b.constant && Math.fround(b.constant) !== 0) return is(`p${name}`, x, y)
    return name === 'max' && Object.is(b.constant, 0) ? is('add', is('pmax', x, y), value(0)) : is(name, x, y)
  }
  const i32 = sign && (() => op(`i32x4.${name}_${sign}`, a.i32(), b.i32()))
  return compute(within(both.precision, ends, both.whole, both.minusZero), [a, b], formula, i32)
}

function sqrt(a: Num): Num {
  const facts = within(a.precision, [Math.sqrt(a.min), Math.sqrt(a.max)], false, a.minusZero)
  return compute(facts, [a], (is, _, x) => is('sqrt', x))
}

function sign(a: Num): Num {
  const zero = constant(0)
  const belowOrSame = selectNumber(compare('lt', a, zero), constant(-1), a)
  return selectNumber(compare('lt', zero, a), constant(1), belowOrSame)
}

function clz32(a: Num): Num {
  let smeared = a.i32()
  for (const by of [1, 2, 4, 8, 16]) smeared = op('v128.or', smeared, op('i32x4.shr_u', smeared, scalar(by)))
  const inBytes = op('i8x16.popcnt', smeared)
  const ones = op('i32x4.extadd_pairwise_i16x8_u', op('i16x8.extadd_pairwise_i8x16_u', inBytes))
  return integer(op('i32x4.sub', ints(32), ones), 0, 32)
}

/** `a ** b` */
export function power(a: Num, b: Num): Num {
  const n = b.constant
  if (n !== undefined && Number.isInteger(n) && n >= 1 && n <= 4) {
    return n === 1 ? a : multiply(power(a, constant(n >> 1)), power(a, constant(n - (n >> 1))))
  }
  if (n === 0.5) {
    const root = absolute(sqrt(a))
    return selectNumber(compare('eq', a, constant(-Infinity)), constant(Infinity), root)
  }
  if (precisionOf(a, b) === FLOAT || !a.whole || !b.whole) return approximate(ELEMENTARY.pow, [a, b])
  // A whole power of an integer is an integer, so rounding takes the error away.
  const rounded = (x: Node, y: Node) => {
    const near = ELEMENTARY.pow(x, y)
    return select(op('f64x2.lt', y, doubles(0)), near, op('f64x2.nearest', near))
  }
  return num(anyNumber(WIDE), { f64: () => halves(rounded, a.f64(), b.f64()) })
}

type MathFunction = (...args: Num[]) => Num

/** Missing arguments are NaN, and extra ones are ignored. */
function taking(count: number, call: MathFunction): MathFunction {
  return (...args) => call(...Array.from({ length: count }, (_, i) => args[i] ?? NOT_A_NUMBER))
}

const EXACT_FUNCTIONS: Record<string, MathFunction> = {
  abs: taking(1, absolute),
  floor: taking(1, rounding('floor')),
  ceil: taking(1, rounding('ceil')),
  trunc: taking(1, rounding('trunc')),
  round: taking(1, rounding('round')),
  sign: taking(1, sign),
  sqrt: taking(1, sqrt),
  pow: taking(2, power),
  fround: taking(1, (a) => float(a.f32())),
  clz32: taking(1, clz32),
  imul: taking(2, (a, b) => integer(op('i32x4.mul', a.i32(), b.i32()), -(2 ** 31), 2 ** 31 - 1)),
  min: (...args) => args.reduce((a, b) => extreme('min', a, b)),
  max: (...args) => args.reduce((a, b) => extreme('max', a, b)),
}

/** The function of `Math` with this name, if kernels have it. */
export function mathFunction(name: string): MathFunction | undefined {
  if (Object.hasOwn(EXACT_FUNCTIONS, name)) {
    const native = (Math as unknown as Record<string, (...args: number[]) => number>)[name]
    return (...args) => {
      const values = args.flatMap((arg) => arg.constant ?? [])
      return values.length === args.length ? constant(native(...values)) : EXACT_FUNCTIONS[name](...args)
    }
  }
  if (name === 'hypot') return (...args) => (args.length > 0 ? approximate(hypot, args) : constant(0))
  if (!Object.hasOwn(ELEMENTARY, name)) return undefined
  return taking(ELEMENTARY[name].length, (...args) => approximate(ELEMENTARY[name], args))
}
