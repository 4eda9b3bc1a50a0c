// The elementary functions, on two `f64` lanes.
//
// Each reduces its argument to a short interval and sums a Taylor series there. They use only operations that
// IEEE 754 fixes to the bit, so every engine gives the same result. Working in `f64` and rounding once at the
// end makes that result the nearest `f32` nearly always, and exact where one expects it: cos(0), 2 ** 10.

import { doubles, type Node, op, scalar, select } from './graph.ts'

type Operand = Node | number

const vector = (a: Operand) => (typeof a === 'number' ? doubles(a) : a)
const instruction =
  (text: string) =>
  (...args: Operand[]) =>
    op(text, ...args.map(vector))
const [add, sub, mul, div, abs, neg, sqrt, nearest, lt, eq, min, max] =
  'add sub mul div abs neg sqrt nearest lt eq pmin pmax'.split(' ').map((name) => instruction(`f64x2.${name}`))
const [bitAnd, bitOr, bitXor] = ['and', 'or', 'xor'].map((name) => instruction(`v128.${name}`))

const choose = (mask: Node, a: Operand, b: Operand) => select(mask, vector(a), vector(b))
const timesSignOf = (a: Operand, source: Node) => bitXor(a, bitAnd(source, -0))
const hasSignBit = (a: Node) => op('i64x2.shr_s', a, scalar(63))
const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1))
const alternate = (n: number) => (n % 2 ? -1 : 1)

/** A polynomial, summed in pairs and pairs of pairs, so that the processor can work on many terms at once. */
function series(x: Node, terms: number, coefficient: (n: number) => number): Node {
  let sums = Array.from({ length: terms }, (_, n) => doubles(coefficient(n)))
  for (let power = x; sums.length > 1; power = mul(power, power)) {
    sums = sums.flatMap((sum, n, all) => (n % 2 ? [] : all[n + 1] ? add(sum, mul(all[n + 1], power)) : sum))
  }
  return sums[0]
}

/** The sine of an angle given in turns. */
function sineOfTurns(turns: Node): Node {
  const part = sub(turns, nearest(turns))
  const size = abs(part)
  const x = mul(min(size, sub(0.5, size)), 2 * Math.PI)
  const sum = series(mul(x, x), 7, (n) => alternate(n) / factorial(2 * n + 1))
  return mul(x, timesSignOf(sum, part))
}

function sin(x: Node): Node {
  return timesSignOf(sineOfTurns(mul(abs(x), 0.5 / Math.PI)), x)
}

function cos(x: Node): Node {
  return sineOfTurns(add(mul(abs(x), 0.5 / Math.PI), 0.25))
}

function atan2(y: Node, x: Node): Node {
  const steep = lt(abs(x), abs(y))
  const low = min(abs(y), abs(x))
  const high = max(abs(x), abs(y))
  // Above tan(π/8), the angle is measured from the diagonal instead.
  const far = lt(mul(high, Math.SQRT2 - 1), low)
  const ratio = div(sub(low, bitAnd(far, high)), add(high, bitAnd(far, low)))
  // 0/0 and ∞/∞ are an axis and the diagonal, but a NaN that came in must go out.
  const z = bitAnd(ratio, eq(ratio, ratio))
  const sum = series(mul(z, z), 9, (n) => alternate(n) / (2 * n + 1))
  const eighth = add(mul(z, sum), bitAnd(bitOr(far, eq(low, Infinity)), Math.PI / 4))
  const quarter = choose(steep, sub(Math.PI / 2, eighth), eighth)
  const half = choose(hasSignBit(x), sub(Math.PI, quarter), quarter)
  return bitOr(timesSignOf(half, y), op('v128.not', bitAnd(eq(x, x), eq(y, y))))
}

function exp2(x: Node): Node {
  const clamped = min(max(x, -1023), 1024)
  const whole = nearest(clamped)
  // The biased exponent, moved into place. The ends of the range give 0 and ∞.
  const scale = op('i64x2.shl', add(whole, 2 ** 52 + 1023), scalar(52))
  return mul(
    series(mul(sub(clamped, whole), Math.LN2), 14, (n) => 1 / factorial(n)),
    scale,
  )
}

function log2(x: Node): Node {
  const exponent = sub(bitOr(op('i64x2.shr_u', x, scalar(52)), 2 ** 52), 2 ** 52 + 1023)
  const mantissa = bitOr(op('i64x2.shr_u', op('i64x2.shl', x, scalar(12)), scalar(12)), 1)
  const large = lt(Math.SQRT2, mantissa)
  const near = choose(large, mul(mantissa, 0.5), mantissa)
  const s = div(sub(near, 1), add(near, 1))
  const sum = series(mul(s, s), 11, (n) => (2 * Math.LOG2E) / (2 * n + 1))
  const result = add(add(exponent, bitAnd(large, 1)), mul(s, sum))
  return choose(lt(0, x), choose(eq(x, Infinity), x, result), choose(eq(x, 0), -Infinity, Number.NaN))
}

function pow(x: Node, y: Node): Node {
  const size = exp2(mul(y, log2(abs(x))))
  const whole = eq(nearest(y), y)
  const half = mul(y, 0.5)
  const odd = bitAnd(whole, op('f64x2.ne', nearest(half), half))
  const imaginary = op('v128.andnot', bitAnd(lt(x, 0), lt(-Infinity, x)), whole)
  return choose(eq(y, 0), 1, choose(imaginary, Number.NaN, timesSignOf(size, bitAnd(odd, x))))
}

const exp = (x: Node) => exp2(mul(x, Math.LOG2E))
const log = (x: Node) => mul(log2(x), Math.LN2)
// Near 0 these two would cancel, and their first terms are enough.
const expm1 = (x: Node) => choose(lt(abs(x), 1e-5), mul(x, add(1, mul(x, 0.5))), sub(exp(x), 1))
const log1p = (x: Node) => choose(lt(abs(x), 1e-5), mul(x, sub(1, mul(x, 0.5))), log(add(x, 1)))
const otherSide = (x: Node) => sqrt(mul(sub(1, x), add(1, x)))

function tanh(x: Node): Node {
  const grown = expm1(mul(min(abs(x), 20), 2))
  return timesSignOf(div(grown, add(grown, 2)), x)
}

function asinh(x: Node): Node {
  const size = log(add(abs(x), sqrt(add(mul(x, x), 1))))
  return choose(lt(abs(x), 1e-5), x, timesSignOf(size, x))
}

/** The functions of `Math` that are approximated, by name. Each takes as many vectors as its `length`. */
export const ELEMENTARY: Readonly<Record<string, (...args: Node[]) => Node>> = {
  sin,
  cos,
  tan: (x) => div(sin(x), cos(x)),
  asin: (x) => atan2(x, otherSide(x)),
  acos: (x) => atan2(otherSide(x), x),
  atan: (x) => atan2(x, doubles(1)),
  atan2,
  exp,
  expm1,
  log,
  log1p,
  log2,
  log10: (x) => mul(log2(x), Math.LN2 / Math.LN10),
  pow,
  cbrt: (x) => timesSignOf(exp2(div(log2(abs(x)), 3)), x),
  sinh: (x) => mul(sub(expm1(x), expm1(neg(x))), 0.5),
  cosh: (x) => mul(add(exp(x), exp(neg(x))), 0.5),
  tanh,
  asinh,
  acosh: (x) => log(add(x, mul(sqrt(sub(x, 1)), sqrt(add(x, 1))))),
  atanh: (x) => mul(sub(log1p(x), log1p(neg(x))), 0.5),
}

/** The length of a vector with these coordinates. No `f32` is large enough for its square to overflow here. */
export function hypot(...coordinates: Node[]): Node {
  const length = sqrt(coordinates.map((x) => mul(x, x)).reduce((a, b) => add(a, b)))
  return choose(
    coordinates.map((x) => eq(abs(x), Infinity)).reduce((a, b) => bitOr(a, b)),
    Infinity,
    length,
  )
}

/** `x % y` for any doubles: long division in base two, in which every subtraction is exact. */
export const REMAINDER = `  (func $remainder (param $x v128) (param $y v128) (result v128)
    (local $rest v128) (local $step v128) (local $valid v128) (local $more v128)
    (local.set $y (f64x2.abs (local.get $y)))
    (local.set $valid (v128.and
      (f64x2.lt (f64x2.abs (local.get $x)) (v128.const f64x2 inf inf))
      (f64x2.gt (local.get $y) (v128.const f64x2 0 0))))
    (local.set $rest (v128.and (f64x2.abs (local.get $x)) (local.get $valid)))
    (local.set $y (v128.bitselect (local.get $y) (v128.const f64x2 1 1) (local.get $valid)))
    (local.set $step (local.get $y))
    (loop $up
      (local.set $more (f64x2.le (f64x2.add (local.get $step) (local.get $step)) (local.get $rest)))
      (local.set $step (f64x2.add (local.get $step) (v128.and (local.get $step) (local.get $more))))
      (br_if $up (v128.any_true (local.get $more))))
    (loop $down
      (local.set $rest (f64x2.sub (local.get $rest)
        (v128.and (local.get $step) (f64x2.le (local.get $step) (local.get $rest)))))
      (local.set $step (f64x2.pmax (f64x2.mul (local.get $step) (v128.const f64x2 0.5 0.5)) (local.get $y)))
      (br_if $down (v128.any_true (f64x2.ge (local.get $rest) (local.get $y)))))
    (v128.or
      (v128.or (local.get $rest) (v128.and (local.get $x) (v128.const f64x2 -0 -0)))
      (v128.not (local.get $valid))))`
