// From a function's text to a WebAssembly module:
//
//   syntax → statements, loops, expressions → flow, values → numbers, math → graph → emit
//
// The walk over the syntax is one pass of abstract interpretation, and what it leaves is the graph.

import { ShoalError, type Term } from '@shoaljs/ecs-core'
import type { Parameters } from '../parameters.ts'
import { type Emitted, emit } from './emit.ts'
import { forgetNodes } from './graph.ts'
import { Inputs, type Slot } from './inputs.ts'
import { Refusal } from './refusal.ts'
import { walkFunction } from './statements.ts'
import { parseFunction } from './syntax.ts'
import { isTruthy } from './values.ts'

/** The most words in a chunk's record and a block of arguments together. */
export const MAX_WORDS = 2048

/** A compiled kernel, which belongs to no world yet. */
export interface Program extends Emitted {
  /** The words of a chunk's record after the first. */
  readonly slots: readonly Slot[]
}

function excerpt(text: string): string {
  const line = text.replace(/\s+/g, ' ')
  return `\`${line.length > 100 ? `${line.slice(0, 100)}…` : line}\``
}

/** The line of `text` around a position, cut short if it is minified. */
function surroundings(text: string, at: number): string {
  const start = Math.max(text.lastIndexOf('\n', at) + 1, at - 40, 1)
  const newline = text.indexOf('\n', at)
  return text.slice(start, newline < 0 ? -1 : newline).trim()
}

/** Compiles the text of a function. `call` is how errors name the kernel. */
export function compile(call: string, source: string, terms: readonly Term[], parameters: Parameters): Program {
  let text = source
  try {
    const parsed = parseFunction(source)
    text = parsed.text
    const { values, slots, columns } = new Inputs(terms, parameters)
    const flow = walkFunction(parsed.tree, values)
    if (1 + slots.length + parameters.size > MAX_WORDS) {
      throw new Refusal(`uses more than ${MAX_WORDS} fields and parameters`, 'Split it into several kernels.')
    }
    const stores = columns
      .filter(({ variable }) => flow.read(variable) !== variable.initial)
      .map((column) => ({ column, value: column.encode(flow.read(column.variable)) }))
    return { ...emit(columns, stores, isTruthy(flow.read(flow.failed)), (1 + slots.length) * 4), slots }
  } catch (error) {
    // The stack has overflowed. Firefox calls that an InternalError.
    const tooLong = /^(Range|Internal)Error$/.test((error as Error).name)
    const refusal = tooLong
      ? new Refusal('is too long to compile', 'Use a loop, or split it into several kernels.')
      : error
    if (!(refusal instanceof Refusal)) throw error
    const { where, message, fix } = refusal
    const culprit = excerpt(where ? text.slice(where.start, where.end) : source)
    const line = where ? excerpt(surroundings(text, where.start)) : culprit
    const place = line === culprit ? '' : `, in ${line}`
    throw new ShoalError('UNSUPPORTED_KERNEL', `${call}: ${culprit} ${message}${place}.\n${fix}`)
  } finally {
    forgetNodes()
  }
}
