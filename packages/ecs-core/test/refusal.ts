import { ShoalError } from '@shoaljs/ecs-core'

/** The `ShoalError` that an action throws. Anything else fails the test. */
export function refusalOf(action: () => unknown): ShoalError {
  try {
    action()
  } catch (error) {
    if (error instanceof ShoalError) return error
    throw error
  }
  throw new Error(`Nothing was thrown by ${action}`)
}

/** The code of the `ShoalError` that an action throws. */
export function codeOf(action: () => unknown): string {
  return refusalOf(action).code
}
