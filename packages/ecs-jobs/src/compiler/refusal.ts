import type { Node } from 'acorn'

/** Why a function is no kernel. The compiler turns it into a `ShoalError` that quotes the text at `where`. */
export class Refusal extends Error {
  /** What to write instead. */
  readonly fix: string
  /** The offending syntax. */
  where: Node | undefined

  constructor(problem: string, fix: string, where?: Node) {
    super(problem)
    this.fix = fix
    this.where = where
  }
}

/** Runs `action`, and blames `where` for a refusal that has no place yet. */
export function blaming<T>(where: Node, action: () => T): T {
  try {
    return action()
  } catch (error) {
    if (error instanceof Refusal) error.where ??= where
    throw error
  }
}
