import { type Query, type QueryTerm, type RowArguments, ShoalError, worldOf } from '@shoaljs/ecs-core'
import { compile } from './compiler/compile.ts'
import { installationOf } from './jobs.ts'
import type { Kernel, KernelArguments, KernelParameters } from './kernel-types.ts'
import { refuse } from './misuse.ts'
import { Parameters } from './parameters.ts'
import { CompiledCall, type Rows } from './runtime/compiled-call.ts'
import { runPlain } from './runtime/plain-call.ts'

/**
 * Compiles a function that runs for each row of a query. It gets the row's components, as in `query.each`, and then
 * the call's arguments. It is compiled from its own text, so it can use nothing from outside but `Math`.
 *
 * ```ts
 * const move = kernel(world.query(mut(Position), Velocity), { dt: f32 }, (pos, vel, { dt }) => {
 *   pos.x += vel.x * dt
 * })
 * move({ dt: 1 / 60 })
 * ```
 *
 * Compiling takes milliseconds: do it once, in a system's `setup`. The world needs `jobs()`.
 */
export function kernel<T extends readonly QueryTerm[], P extends KernelParameters>(
  query: Query<T>,
  parameters: P,
  body: (...row: [...RowArguments<T>, args: KernelArguments<P>]) => void,
): Kernel<KernelArguments<P>>
/** Compiles a function without parameters of its own. */
export function kernel<T extends readonly QueryTerm[]>(query: Query<T>, body: (...row: RowArguments<T>) => void): Kernel
export function kernel(query: Query, ...rest: unknown[]): Kernel<never> {
  const [declarations, body] = rest.length === 1 && typeof rest[0] === 'function' ? [{}, rest[0]] : rest
  if (typeof query?.eachChunk !== 'function') refuse('kernel()', 'the first argument', 'a query', query)
  const { terms } = query
  const name = `kernel(${terms.map(({ type }) => type.name).join(', ')})`
  const parameters = new Parameters(name, declarations as KernelParameters)
  if (typeof body !== 'function') refuse('kernel()', 'the last argument', 'a function', body)
  const program = compile(name, Function.prototype.toString.call(body), terms, parameters)

  const { machine, status } = installationOf(worldOf(query), name)
  const rows = query as unknown as Rows
  const compiled = machine && new CompiledCall(rows, parameters, program, machine)

  const run = (args: Record<string, unknown>) => {
    if (!compiled) runPlain(rows, parameters, body as () => void, args, (cause) => failure(name, { cause }))
    else if (!compiled.run(args)) throw failure(name)
  }
  return Object.defineProperties(run, {
    mode: { get: () => status.mode },
    explain: { value: () => program.text(machine?.heap.shared ?? false) },
  }) as unknown as Kernel<never>
}

function failure(name: string, options?: { cause: unknown }): ShoalError {
  return new ShoalError(
    'KERNEL_FAILED',
    `${name}: a row took a member of undefined, such as an absent optional term or an item past the end of a list, ` +
      'or gave an enum or bool field a value it cannot hold. Those rows stopped there, and all others are done. ' +
      'Test for the case first, or use ?. and ??.',
    options,
  )
}
