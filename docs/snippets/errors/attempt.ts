import { component, i32, ShoalError } from '@shoaljs/ecs-core'

export const Health = component('Health', { points: i32(10) })

/** Runs an action, and prints the `ShoalError` that it throws. */
export function attempt(action: () => unknown): void {
  try {
    action()
  } catch (error) {
    if (!(error instanceof ShoalError)) throw error
    console.log(`[${error.code}] ${error.message}`)
  }
}
