import { ShoalError } from '../schema/error.ts'

/** A fault in a scene file. Its message holds the place too. */
export class SceneError extends ShoalError {
  /** The line of the fault, from 1. */
  readonly line: number
  /** Its column, from 1. A tab counts as one. */
  readonly column: number
  /** The way to it from the top of the file, such as `entities[2].components.Position.x`. Empty at the top. */
  readonly path: string

  /** Makes an error. */
  constructor(
    code: string,
    message: string,
    place: { line: number; column: number; path: string },
    options?: { cause?: unknown },
  ) {
    super(code, message, options)
    this.line = place.line
    this.column = place.column
    this.path = place.path
  }
}
