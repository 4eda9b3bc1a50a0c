import { ShoalError } from '@shoaljs/ecs-core'

function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 60))
  if (typeof value === 'function' && 'default' in value && 'kind' in value) return String(value.kind)
  if (typeof value === 'function') return value.name || 'a function'
  if (typeof value === 'object' && value) return Array.isArray(value) ? 'an array' : 'an object'
  return typeof value === 'bigint' ? `${value}n` : String(value)
}

/** Refuses an argument. */
export function refuse(call: string, what: string, expected: string, value: unknown): never {
  throw new ShoalError('INVALID_ARGUMENT', `${call}: ${what} must be ${expected}, not ${show(value)}.`)
}

/** Whether a value is an object that is not an array. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
