import { type ComponentType, ShoalError } from '@shoaljs/ecs-core'

function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'function') return value.name || 'a function'
  return typeof value === 'object' && value ? 'an object' : String(value)
}

/** Refuses an argument: `call: what must be expected, not value.` */
export function refuse(call: string, what: string, expected: string, value: unknown): never {
  throw new ShoalError('INVALID_ARGUMENT', `${call}: ${what} must be ${expected}, not ${show(value)}.`)
}

/** Refuses options that are no object, or have a key outside of `known`. */
export function checkOptions(call: string, options: object, known: readonly string[]): void {
  if (typeof options !== 'object' || !options)
    refuse(call, 'the options', `an object with ${known.join(', ')}`, options)
  for (const key in options) if (!known.includes(key)) refuse(call, 'an option', `one of ${known.join(', ')}`, key)
}

/** Refuses anything but a finite number. */
export function checkFinite(call: string, what: string, value: number): void {
  if (!Number.isFinite(value)) refuse(call, what, 'a finite number', value)
}

/** Refuses anything but a finite number that is not negative. */
export function checkSize(call: string, what: string, value: number): void {
  if (!(Number.isFinite(value) && value >= 0)) refuse(call, what, 'a finite number of 0 or more', value)
}

/** Refuses anything that an entity cannot have. */
export function checkComponent(call: string, what: string, value: ComponentType | undefined): ComponentType {
  if (value && ['component', 'tag', 'buffer', 'shared'].includes(value.kind)) return value
  return refuse(call, what, 'a component or tag, given without values', value)
}
