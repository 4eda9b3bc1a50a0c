import type { VariableDeclaration } from 'acorn'
import { globalNamed } from './globals.ts'
import { Refusal } from './refusal.ts'
import { namesIn } from './syntax.ts'
import { UNDEFINED, type Variable } from './values.ts'

/** The variables declared in one block. */
export class Scope {
  readonly #variables = new Map<string, Variable>()
  readonly #parent: Scope | undefined

  constructor(parent?: Scope) {
    this.#parent = parent
  }

  /** Declares a name, unless this block already has it. `depth` counts the loops around it. */
  declare(name: string, depth: number): void {
    if (!this.#variables.has(name)) this.#variables.set(name, { initial: UNDEFINED, depth })
  }

  /** Declares every name in a declaration. */
  declareAll({ declarations }: VariableDeclaration, depth: number): void {
    for (const name of declarations.flatMap(({ id }) => namesIn(id))) this.declare(name, depth)
  }

  /** The variable that a name means here. */
  find(name: string): Variable {
    const variable = this.#variables.get(name) ?? this.#parent?.find(name) ?? globalNamed(name)
    if (variable) return variable
    throw new Refusal(
      'comes from outside the kernel',
      'A kernel sees only its own text. Declare the value inside it, or pass it as a parameter: ' +
        'kernel(query, { speed: f32 }, (..., { speed }) => {}). Write a function out in place, or use one of Math.',
    )
  }
}
