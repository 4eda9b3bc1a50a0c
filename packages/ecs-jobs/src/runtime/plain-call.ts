import type { Parameters } from '../parameters.ts'
import type { Rows } from './compiled-call.ts'

/** Runs a kernel's function as the JavaScript it is, and says whether all rows succeeded. */
export function runPlain(
  query: Rows,
  parameters: Parameters,
  body: (...args: unknown[]) => void,
  args: Record<string, unknown>,
): boolean {
  const copy = parameters.copy(args)
  let succeeded = true
  query.each((...terms) => {
    // In the place of the entity.
    terms[terms.length - 1] = copy
    try {
      body(...terms)
    } catch {
      succeeded = false
    }
  })
  return succeeded
}
