/** The median of some samples, and the quartiles around it. */
export function summarise(samples) {
  const sorted = samples.toSorted((a, b) => a - b)
  const at = (share) => {
    const place = share * (sorted.length - 1)
    const below = sorted[Math.floor(place)]
    return below + (sorted[Math.ceil(place)] - below) * (place % 1)
  }
  return { median: at(0.5), low: at(0.25), high: at(0.75) }
}

/** A number with three significant digits, or whole if it has more. */
export function figure(value) {
  return (Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3))).toLocaleString('en-US', {
    maximumFractionDigits: 6,
  })
}

/** Whether a value reaches `{ atLeast }` or `{ atMost }`. */
export function meets(value, target) {
  return value >= (target.atLeast ?? -Infinity) && value <= (target.atMost ?? Infinity)
}

/** A target in words. */
export function aim(target) {
  return target.atLeast === undefined ? `at most ${figure(target.atMost)}` : `at least ${figure(target.atLeast)}`
}
