import { Children, Parent } from '../schema/built-ins.ts'
import { ATTACHABLE, type ComponentType, type Definition, typeOf } from '../schema/definition.ts'
import { fail } from '../schema/error.ts'

/** A component as a query asks for it. */
export interface Term<
  T extends ComponentType = ComponentType,
  Mutable extends boolean = boolean,
  Optional extends boolean = boolean,
> {
  /** The component. */
  readonly type: T
  /** Whether the query may write to it. */
  readonly mutable: Mutable
  /** Whether entities without it match too. */
  readonly optional: Optional
}

/** What `world.query` takes: a bare component, which is read-only, or one wrapped in `mut` or `optional`. */
export type QueryTerm = ComponentType | Term

/** The full form of a term. */
export function termOf(given: QueryTerm, call: string): Term {
  const term = (given as Term)?.mutable === undefined ? { type: given, mutable: false, optional: false } : given
  typeOf((term as Term).type, ATTACHABLE, call)
  return term as Term
}

/** Lets a query write to a component or buffer. */
export function mut<T extends Definition<'component' | 'buffer'>>(type: T): Term<T, true, false> {
  const term = termOf(type, 'mut()')
  const { kind, name } = term.type
  if (kind === 'tag' || kind === 'shared' || [Parent, Children].includes(term.type as never)) {
    fail(
      'READ_ONLY',
      `mut(${name}): changing it moves entities between tables. Use commands for that, and drop the mut.`,
    )
  }
  return { ...term, mutable: true } as Term<T, true, false>
}

/** Matches entities without the component too. Its argument is then `undefined`; a tag's is true or false. */
export function optional<T extends ComponentType>(type: T): Term<T, false, true>
/** The same for a component that the query writes to: `optional(mut(C))`. */
export function optional<T extends ComponentType>(term: Term<T, true, false>): Term<T, true, true>
export function optional(given: QueryTerm): Term {
  return { ...termOf(given, 'optional()'), optional: true }
}
