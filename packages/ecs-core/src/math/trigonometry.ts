// Engines may round `Math.sin` and its kin as they like, but must round + − × ÷, % and the square root
// alike. These use nothing else: they fold the argument into a small range and sum a Taylor series.

// π/2 in three pieces. The first two are short enough that their multiples, up to 2^20, are exact.
const HALF_PI_HIGH = 6746518852 / 4294967296
const HALF_PI_MIDDLE = 1.5707963267948966 - HALF_PI_HIGH
const HALF_PI_LOW = 6.123233995736766e-17

/** The sine of `angle` plus `quarters` quarter turns. */
function shiftedSine(angle: number, quarters: number): number {
  const x = Math.abs(angle) > 1e6 ? angle % (2 * Math.PI) : angle
  const turns = Math.round(x * (2 / Math.PI))
  const r = x - turns * HALF_PI_HIGH - turns * HALF_PI_MIDDLE - turns * HALF_PI_LOW
  const q = r * r
  const quadrant = turns + quarters
  let result: number
  if (quadrant & 1) {
    const tail = 1 / 3628800 - q * (1 / 479001600 - q * (1 / 87178291200 - q * (1 / 20922789888000)))
    result = 1 - q * (1 / 2 - q * (1 / 24 - q * (1 / 720 - q * (1 / 40320 - q * tail))))
  } else {
    const tail = 1 / 39916800 - q * (1 / 6227020800 - q * (1 / 1307674368000 - q * (1 / 355687428096000)))
    result = r - r * q * (1 / 6 - q * (1 / 120 - q * (1 / 5040 - q * (1 / 362880 - q * tail))))
  }
  return quadrant & 2 ? -result : result
}

/** The sine, with the same bits on every engine. Within 1e-15 of the true value for angles up to a million. */
export function sin(angle: number): number {
  return angle === 0 ? angle : shiftedSine(angle, 0)
}

/** The cosine, with the same bits on every engine. Within 1e-15 of the true value for angles up to a million. */
export function cos(angle: number): number {
  return shiftedSine(angle, 1)
}

/** The arc tangent of a ratio from 0 to 1. */
function arcTangent(ratio: number): number {
  const folded = ratio > 0.4142
  const near = folded ? (ratio - 1) / (ratio + 1) : ratio
  const half = near / (1 + Math.sqrt(1 + near * near))
  const q = half * half
  const tail = 1 / 13 - q * (1 / 15 - q * (1 / 17 - q * (1 / 19 - q * (1 / 21 - q * (1 / 23)))))
  const sum = half - half * q * (1 / 3 - q * (1 / 5 - q * (1 / 7 - q * (1 / 9 - q * (1 / 11 - q * tail)))))
  return folded ? Math.PI / 4 + 2 * sum : 2 * sum
}

/** The angle of the point (x, y), from −π to π, with the same bits on every engine. Within 1e-15 of the true value. */
export function atan2(y: number, x: number): number {
  const across = Math.abs(x)
  const up = Math.abs(y)
  let angle: number
  if (up === across) angle = up === 0 ? 0 : Math.PI / 4
  else angle = up < across ? arcTangent(up / across) : Math.PI / 2 - arcTangent(across / up)
  if (x < 0 || 1 / x < 0) angle = Math.PI - angle
  return y < 0 || 1 / y < 0 ? -angle : angle
}
