// V8 keeps type feedback per piece of source, so one hand-written loop over all components ends up
// megamorphic. Hot paths therefore get source of their own. Each has a plain twin that gives the same
// results, for pages that forbid `new Function`. Users' names enter source only through `quote`.

let allowed = true
let serial = 0

/**
 * Runs `body` with each key of `constants` bound as a `const`, which V8 can fold, and gives what it
 * returns; or `undefined` where code generation is forbidden.
 */
export function generate<T>(body: string, constants: Record<string, unknown> = {}): T | undefined {
  if (!allowed) return undefined
  let make: (constants: unknown) => T
  try {
    // The serial number defeats V8's compilation cache, which would share feedback between twins.
    make = new Function('$', `'use strict';const{${Object.keys(constants)}}=$;${body}//${serial++}`) as typeof make
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) throw error
    allowed = false
    return undefined
  }
  return make(constants)
}

/** A string literal holding `text`. */
export const quote: (text: string) => string = JSON.stringify

/** `{ prefix0: values[0], … }`, as constants for `generate`. */
export function numbered(prefix: string, values: readonly unknown[]): Record<string, unknown> {
  return Object.fromEntries(values.map((value, index) => [prefix + index, value]))
}

/** How often a change runs through its plain twin before it is worth compiling. */
export const WARM_UP = 256
