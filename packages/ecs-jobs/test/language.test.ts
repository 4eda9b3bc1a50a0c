import { beforeAll, describe, expect, test } from 'vitest'
import { FORMS } from './minifiers.ts'
import { functionOf, runBoth } from './specimens.ts'

// Kept as text, so that no transform but the one under test touches them.
const KERNELS = {
  'an expression body': '(a, b) => (a.i32 = b.u16)',
  'a function expression': 'function named(a, b) { "use strict"; a.u8 = b.i32 }',
  'a method': '({ run(a, b) { a.u8 = b.i32 } }).run',
  'a method with a quoted name': '({ "not a name"(a, b) { a.u8 = b.i32 } })["not a name"]',
  'a body that does nothing': '() => {}',
  'destructured components, with renames and defaults':
    '(a, { i8: small, x }, o, { n = 9 }) => { a.i32 = small + n; a.y = x }',
  'arguments that are not destructured': '(a, b, o, args) => { for (const { u8 } of args.items) a.i32 += u8 * args.n }',
  'members of Math under other names':
    '(a, b) => { const { abs, PI } = Math, m = Math; a.x = abs(b.x); a.y = PI; a.i8 = m["sign"](b.i8) }',
  "a minifier's constants": '(a, b) => { a.on = b.on ? !0 : !1, a.x = 1 / 0, a.y = -1 / 0, a.p = void 0, a.q = 0 / 0 }',
  'logic as statements':
    '(a, b, o) => { b.on && (a.u8 = 1), b.i8 || (a.u16 = 2), o ?? (a.i8 = 3), b.x > 0 ? a.i16++ : a.i32-- }',
  'logical assignment': '(a, b) => { let v; b.on && (v = 4); v ??= b.u8; a.u8 ||= v; a.i8 &&= v }',
  'an assignment, whose value is not what the field keeps':
    '(a, b) => { a.i32 = a.u8 = b.u16 + 0.5; a.u32 = ++a.i8 + a.u16-- }',
  'a return with an effect':
    '(a, b) => { if (b.on) return void (a.u8 = 7); if (b.x > 0) return a.i8 = 1, 5; a.u8 = 9 }',
  'hoisted var':
    '(a, b) => { if (b.on) { var v = b.u8 } a.x = v; for (var i = 0; i < 3; i++) if (i === b.u8) break; a.u8 = i }',
  'names reused in inner blocks':
    '(a, b) => { let t = 1; { let b = a.u8, t = b > 9; a.on = t } for (let b = 0; b < 2; b++) t += b; a.i8 = t + b.i8 }',
  'a variable that changes its type':
    '(a, b) => { let t = b.x > 0; a.on = t; t = b.state; a.state = t; t = b; a.u8 = t.u8 }',
  'shadowed globals': '(Math, NaN) => { const Infinity = 2; Math.i32 = NaN.i16 * Infinity }',
  'a component chosen while running':
    '(a, b, o) => { const c = b.on && o ? o : a; c.i32 += 5; a.u8 = (b.x > 0 ? a : b).u16 }',
  'integers beyond 2^24':
    '(a, b) => { a.i32 += 1; a.u32 = (a.u32 + b.u32) / 2; a.on = b.u32 > b.i32; a.u8 = b.i32 === 16777216 }',
  'a float added to a large integer': '(a, b) => { a.i32 += b.p; a.u32 = a.u32 - b.q - b.p }',
  'a product that JavaScript rounds':
    '(a, b) => { a.u32 = b.u32 * 1103515245 + 12345; a.i32 = Math.imul(b.u32, 1103515245) }',
  'a remainder of large numbers': '(a, b) => { a.u32 = (b.u32 * 1103515245 + 12345) % 2147483647; a.x = b.x % b.y }',
  'integer division':
    '(a, b) => { a.x = b.i8 / b.u8; a.i32 = b.i32 / b.i8; a.i16 = Math.floor(b.i16 / 7); a.u8 = b.u8 * 0.1 * 10 }',
  'powers of integers':
    '(a, b) => { a.u32 = 3 ** (b.u8 % 21); a.i32 = Math.pow(-2, b.u8 & 31); a.x = b.p ** 2; a.y = 2 ** -(b.u8 & 7) }',
  'negative zero from integers':
    '(a, b) => { a.x = -b.u8; a.y = b.i8 * b.u8; a.p = b.i8 % 2; a.q = 1 / Math.ceil(b.i8 / 256) }',
  'min and max with NaN and zeros':
    '(a, b) => { a.x = Math.min(b.x, b.y); a.y = Math.max(0, b.x); a.p = Math.min(b.x, 0); a.q = Math.max(b.y, -1, Math.min()) }',
  'round and sign with NaN and zeros':
    '(a, b) => { a.x = Math.round(b.x); a.y = Math.sign(b.x); a.p = Math.round(-b.y); a.q = Math.trunc(b.y) }',
  'booleans as numbers':
    '(a, b) => { a.u8 = b.on + (b.x > 0) * 2; a.on = b.on == b.u8; a.i8 = Number(b.on) | b.on === 1 }',
  'tests of numbers':
    '(a, b) => { a.u8 = isNaN(b.x) + 2 * isFinite(b.x) + 4 * Number.isInteger(b.x) + 8 * Boolean(b.x); a.x = Number.MAX_SAFE_INTEGER }',
  'a state machine':
    "(a, b) => { switch (a.state) { case 'idle': if (b.on) a.state = `walk`; break; case 'walk': a.u8++; default: a.state = b.state } }",
  'the nearest item, kept by reference':
    '(a, b, o, { items }) => { let best = null; for (const item of items) if (best === null || item.p < best.p + b.q) best = item; if (best) a.state = best.state; a.u8 = best?.u8 ?? 3 }',
  'a list as a table':
    '(a, b, o, { items }) => { const i = b.u8 % 6; if (i < items.length) a.x = items[i].x; const [first] = items; a.on = first === items[i] }',
  'a list walked backwards':
    '(a, b, o, { items }) => { for (let i = items.length - 1; i >= 0; i--) a.i32 = a.i32 * 31 + items[i].u8 }',
  'all pairs of a list':
    '(a, b, o, { items }) => { for (let i = 0; i < items.length; i++) for (let j = i + 1; j < items.length; j++) { if (items[j].p > b.p) return; a.u8 += i * j } }',
  'values that trade places in a loop':
    '(a, b) => { let s = a.u8, t = b.u8; for (let i = 0; 5 > i; i = i + 1) { const u = s; s = t; t = u } a.u8 = s; a.u16 = t }',
  'a loop that a minifier folds into its head':
    '(a, b) => { let i = 0; while (i < 9) { if (a.u8 < i * 30) break; a.u16 += i; i++ } a.i8 = i }',
  'neighbouring items':
    '(a, b, o, { items }) => { for (let i = 0; i + 1 < items.length; i++) a.i32 += items[i + 1].u8 - items[i].u8 * b.u8 }',
  'a counter that runs ahead of its test':
    '(a, b, o, { items }) => { let i = 0; for (; items.length > i - 2; i++) a.u16 += items[i]?.u8 ?? 1; a.u8 = i }',
  'a counter that its test steps':
    '(a, b, o, { n, items }) => { let i = items.length, j = 0, k = 3; while (i--) { if (items[i].p > b.p) break; a.u8 += i } while (b.on && ++j < n + 3) a.u16 += j; while (k-- > 0 && a.i32 & 1 << k); a.i8 = i; a.i16 = j; a.u32 = k }',
  'a counter that meets its end':
    '(a, b, o, { items }) => { for (let i = 0; i !== items.length; i++) a.u8 += items[i].u8; for (let i = 3; i; i--) a.u16 += i }',
  'a counter that is stepped on each path, or twice':
    '(a, b) => { let i = 0, j = 0; while (i < 5) { if (b.u8 >> i & 1) { i++; continue } a.u8 += i; i++ } while (j < 6) a.u16 += j++ * j++; a.i8 = i + j }',
  'other tests before that of the counter':
    '(a, b) => { for (let i = 0; i < b.u8 && i !== 6 && i + b.i8 < 99 && i < 9; i += 2) a.u8++ }',
  'a variable in its condition that is no counter':
    '(a, b) => { let i = 0; for (let go = true, sum = 0; go && sum < 300 && i < 5; go = b.on, sum += b.u8) { i++; a.on = go } a.u8 = i }',
  'an end that only a test before it makes safe':
    '(a, b, o, { items }) => { for (let i = 0; items.length > 0 && i <= (items[0].u8 & 3); i++) a.u8++ }',
  'an array that a minifier leaves of an unused call':
    '(a, b) => { b.on ? [a.u8++, b.x] : b.u8 && [a.i8--]; return [a.u16++, b.y], void [a.i16++] }',
  'a swap as a condition': '(a, b) => { b.on && ([a.x, a.y] = [a.y, a.x]) && a.u8++ }',
  'a loop in dead code': '(a) => { let i = 3; if (false) while (i > 0) { i--; var v = 1 } a.x = v }',
  'a labelled block': '(a, b) => { done: { if (b.on) break done; a.u8 = 1 } a.i8 = 2 }',
}

describe.for(Object.keys(FORMS))('%s', (form) => {
  let bodies = []
  beforeAll(async () => {
    bodies = await FORMS[form](Object.values(KERNELS))
  })

  test.for(Object.keys(KERNELS))('a kernel with %s agrees with JavaScript', (name) => {
    const body = bodies[Object.keys(KERNELS).indexOf(name)]
    for (const seed of [4, 5]) {
      const { actual, expected } = runBoth(body, { reference: functionOf(KERNELS[name]), seed, rows: 101 })
      expect(actual).toEqual(expected)
    }
  })
})
