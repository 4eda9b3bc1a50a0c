import { atan2, cos, randomFromIndex, sin, World } from '@shoaljs/ecs-core'
import { describe, expect, test } from 'vitest'

describe('trigonometry', () => {
  test.each([1e-8, 1, 10, 1000, 1e6])('sin and cos are within 1e-15 for angles up to %d', (size) => {
    const random = randomFromIndex(size)
    let worst = 0
    for (let i = 0; i < 50_000; i++) {
      // Every other angle lies where the argument is folded.
      const free = random.range(-size, size)
      const angle = i % 2 ? free : Math.trunc(free / (Math.PI / 4)) * (Math.PI / 4)
      worst = Math.max(worst, Math.abs(sin(angle) - Math.sin(angle)), Math.abs(cos(angle) - Math.cos(angle)))
    }
    expect(worst).toBeLessThan(1e-15)
  })

  test('atan2 is within 1e-15 in every direction and at every size', () => {
    const random = randomFromIndex(1)
    let worst = 0
    for (let i = 0; i < 200_000; i++) {
      const size = 10 ** random.int(-300, 300)
      const [y, x] = [0, 1].map(() => random.range(-1, 1) * size * (i % 2 ? 1 : 10 ** random.int(-8, 8)))
      worst = Math.max(worst, Math.abs(atan2(y, x) - Math.atan2(y, x)))
    }
    expect(worst).toBeLessThan(1e-15)
  })

  test('zeros, infinities and NaN give what the language specifies', () => {
    const special = [0, -0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, Number.NaN]
    for (const x of [...special, Number.MIN_VALUE]) expect([sin(x), cos(x)]).toEqual([Math.sin(x), Math.cos(x)])
    const values = [...special, 1, -1]
    for (const y of values) for (const x of values) expect([y, x, atan2(y, x)]).toEqual([y, x, Math.atan2(y, x)])
  })

  test('an enormous angle still gives a point on the unit circle', () => {
    for (const angle of [1e7, -1e15, 1e300]) expect(sin(angle) ** 2 + cos(angle) ** 2).toBeCloseTo(1, 14)
  })

  test('the bits never change, since replays depend on them', () => {
    const results = [0.5, -2, 100, 123456.789, 1e12].map((x) => `${sin(x)} ${cos(x)} ${atan2(x, -1.25)}`)
    expect(results).toMatchInlineSnapshot(`
      [
        "0.479425538604203 0.8775825618903728 2.761086276477428",
        "-0.9092974268256817 -0.4161468365471424 -2.129395642138459",
        "-0.5063656411097588 0.862318872287684 1.5832956758142582",
        "-0.9986640823432246 0.05167253271870138 1.5708064517949885",
        "-0.6112078499756778 0.7914701283864789 1.5707963267961464",
      ]
    `)
  })
})

describe('random numbers', () => {
  test('the sequence of a seed never changes', () => {
    const draws = [0, 1, -2.5].map((seed) => new World({ seed }).random).map((r) => `${r.next()} ${r.int(0, 1000)}`)
    expect(draws).toMatchInlineSnapshot(`
      [
        "0.41971334582194686 853",
        "0.6461147191002965 685",
        "0.5009559337049723 474",
      ]
    `)
  })

  test('draws are even, in one generator and across neighbouring indexes', () => {
    const { random } = new World()
    for (const draw of [() => random.int(-5, 5), (index: number) => randomFromIndex(index).int(-5, 5)]) {
      const pairs = new Array(100).fill(0)
      for (let i = 0; i < 20_000; i++) pairs[(draw(2 * i) + 5) * 10 + draw(2 * i + 1) + 5]++
      // Chi-squared with 99 degrees of freedom passes 150 once in a thousand.
      expect(pairs.reduce((sum, count) => sum + (count - 200) ** 2 / 200, 0)).toBeLessThan(150)
      expect(pairs).toHaveLength(100)
    }
  })

  test('range and pick keep to what they are given', () => {
    const random = randomFromIndex(3)
    const draws = Array.from({ length: 200 }, () => `${Math.floor(random.range(-1, 1))}${random.pick('ab')}`)
    expect(new Set(draws)).toEqual(new Set(['-1a', '-1b', '0a', '0b']))
  })
})
