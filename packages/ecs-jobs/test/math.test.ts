import { component, f32, mut, World } from '@shoaljs/ecs-core'
import { jobs, kernel } from '@shoaljs/ecs-jobs'
import { afterAll, expect, test } from 'vitest'
import { seeded } from './random-programs.ts'
import { functionOf } from './specimens.ts'

const Sample = component('Sample', { x: f32, y: f32, result: f32 })
const SPECIAL = [0, 1, 2, 3, 0.5, 8, 10, 1000, 1e-7, 1e-42, 88, 89, 104, Math.PI, Math.PI / 2, Infinity, NaN].flatMap(
  (x) => [x, -x],
)
const random = seeded(1)
const spread = () => (random() - 0.5) * 10 ** (random() * 9 - 4)
const world = new World().use(jobs({ workers: 0 }))
for (const x of SPECIAL) for (const y of SPECIAL) world.spawn(Sample({ x, y }))
for (let i = 0; i < 5001; i++) world.spawn(Sample({ x: spread(), y: spread() }))
afterAll(() => world.dispose())

const ONE = 'sin cos tan asin acos atan exp expm1 log log1p log2 log10 cbrt sinh cosh tanh asinh acosh atanh'.split(' ')
const EXPRESSIONS = [
  ...ONE.map((name) => `Math.${name}(x)`),
  ...['atan2', 'pow', 'hypot'].map((name) => `Math.${name}(x, y)`),
  'x ** 0.5',
  'x ** -1',
  'x ** 7',
]

test.for(EXPRESSIONS)(
  '%s is the nearest f32 or its neighbour, and exact for zeros, infinities and integers',
  (text) => {
    const query = world.query(mut(Sample))
    kernel(query, functionOf(`(s) => { const { x, y } = s; s.result = ${text} }`))()
    const reference = functionOf(`(x, y) => Math.fround(${text})`)
    const wrong = []
    query.each(({ x, y, result }) => {
      const expected = reference(x, y)
      const exact = !Number.isFinite(expected) || (Number.isInteger(expected) && Math.abs(expected) < 2 ** 20)
      const close = Math.abs(result - expected) <= Math.abs(expected) * 2 ** -23
      if (exact ? !Object.is(result, expected) : !close) wrong.push({ x, y, result, expected })
    })
    expect(wrong.slice(0, 5)).toEqual([])
  },
)

test('floats are computed as f32, so a literal beside one is rounded too', () => {
  const small = new World().use(jobs({ workers: 0 }))
  const entity = small.spawn(Sample({ x: 0.1, y: 2 ** 24 }))
  kernel(small.query(mut(Sample)), (s) => {
    s.result = s.y + 1 - s.y
    s.x = s.x === 0.1 ? 1 : 0
  })()
  expect(small.get(entity, Sample)).toEqual({ x: 1, y: 2 ** 24, result: 0 })
})

test('a kernel heavy enough for threads stores every NaN with the same bits', () => {
  const query = world.query(mut(Sample))
  kernel(query, (s) => {
    s.result = Math.sqrt(s.x) * -s.y + Math.sin(s.x)
  })()
  const patterns = new Set()
  query.eachChunk(({ result }, { count }) => {
    const bits = new Uint32Array(result.buffer, result.byteOffset, count)
    for (let i = 0; i < count; i++) if (Number.isNaN(result[i])) patterns.add(bits[i])
  })
  expect(patterns.size).toBe(1)
})
