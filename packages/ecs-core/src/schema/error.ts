/** The one error that Shoal throws. Its message names the call, the culprit and the fix. */
export class ShoalError extends Error {
  /** Says what kind of fault this is. Codes are stable; messages may be reworded. */
  readonly code: string

  /** Makes an error. Plug-ins may use codes of their own. */
  constructor(code: string, message: string, options?: { cause?: unknown }) {
    super(message, options)
    this.code = code
    this.name = 'ShoalError'
    this.stack = this.stack?.replace(/^\w*Error/, `ShoalError [${code}]`)
  }
}

/** Throws a `ShoalError`. As an expression it keeps hot functions small enough for V8 to inline. */
export function fail(code: string, message: string): never {
  throw new ShoalError(code, message)
}

/** A short rendering of any value, for messages. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value)
  if (typeof value === 'function') {
    return 'expects' in value && 'kind' in value ? `the field type ${value.kind}` : value.name || 'a function'
  }
  if (typeof value === 'object' && value) return Array.isArray(value) ? 'an array' : 'an object'
  return typeof value === 'bigint' ? `${value}n` : String(value)
}

/** Refuses an argument: `call: what must be expected, not value.` */
export function refuse(call: string, what: string, expected: string, value: unknown): never {
  return fail('INVALID_ARGUMENT', `${call}: ${what} must be ${expected}, not ${show(value)}.`)
}

/** Refuses a callback that is no function. */
export function checkFunction(call: string, value: unknown, what = 'the callback'): void {
  if (typeof value !== 'function') refuse(call, what, 'a function', value)
}

/** Refuses a name that is no string, or is empty. */
export function checkName(call: string, name: unknown): void {
  if (typeof name !== 'string' || !name) refuse(call, 'the name', 'a non-empty string', name)
}

/** Refuses an options object that holds a key outside of `known`, which is a list split by spaces. */
export function checkOptions(call: string, options: object, known: string): void {
  if (typeof options !== 'object' || !options) refuse(call, 'the options', 'an object', options)
  const keys = known.split(' ')
  for (const key in options) {
    if (!keys.includes(key)) refuse(call, 'an option', `one of ${keys.join(', ')}`, key)
  }
}

/** Says where an error from user code was thrown. A `ShoalError` keeps its code. */
export function blame(error: unknown, code: string, culprit: string): ShoalError {
  const message = `${culprit} threw: ${error instanceof Error ? error.message : show(error)}`
  return new ShoalError(error instanceof ShoalError ? error.code : code, message, { cause: error })
}
