import { ShoalError } from '@shoaljs/ecs-core'

/** Throws a `ShoalError`. */
export function fail(code: string, message: string): never {
  throw new ShoalError(code, message)
}

function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 60))
  if (typeof value === 'function') return value.name || 'a function'
  return typeof value === 'object' && value ? 'an object' : String(value)
}

/** Refuses an argument. */
export function refuse(call: string, what: string, expected: string, value: unknown): never {
  return fail('INVALID_ARGUMENT', `${call}: ${what} must be ${expected}, not ${show(value)}.`)
}

/** Refuses options that hold a key outside of `known`, which is a list split by spaces. */
export function checkOptions(call: string, options: unknown, known: string): void {
  if (typeof options !== 'object' || !options) refuse(call, 'the options', 'an object', options)
  const keys = known.split(' ')
  for (const key in options) if (!keys.includes(key)) refuse(call, 'an option', `one of ${keys.join(', ')}`, key)
}

/** Refuses what is no number from `min` to `max`. */
export function checkRange(call: string, what: string, value: unknown, min: number, max: number): void {
  if (!(typeof value === 'number' && value >= min && value <= max)) {
    refuse(call, what, `a number from ${min} to ${max}`, value)
  }
}

/** Refuses what is no function. */
export function checkFunction(call: string, what: string, value: unknown): void {
  if (typeof value !== 'function') refuse(call, what, 'a function', value)
}
