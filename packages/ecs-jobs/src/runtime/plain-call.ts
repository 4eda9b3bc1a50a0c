import { ShoalError } from '@shoaljs/ecs-core'
import type { Parameters } from '../parameters.ts'
import type { Rows } from './compiled-call.ts'

/** Runs a kernel's function as the JavaScript it is. As in WebAssembly, a row that fails does not stop the others. */
export function runPlain(
  query: Rows,
  parameters: Parameters,
  body: (...args: unknown[]) => void,
  args: Record<string, unknown>,
  failure: (cause: unknown) => Error,
): void {
  const copy = parameters.copy(args)
  let first: Error | undefined
  query.each((...terms) => {
    // In the place of the entity.
    terms[terms.length - 1] = copy
    try {
      body(...terms)
    } catch (cause) {
      // A unique index checks the writes of `each`, and its error says more than the kernel's could.
      first ??= cause instanceof ShoalError && cause.code === 'DUPLICATE_KEY' ? cause : failure(cause)
    }
  })
  if (first) throw first
}
