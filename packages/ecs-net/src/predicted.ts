import { FixedStep, type Group, group } from '@shoaljs/ecs-core'
import { Simulated } from './components.ts'

/** Holds `Predicted` and the system that runs it, so that `before` and `after` hold for the two together. */
export const NetStep: Group = group({ name: 'net.step', parent: FixedStep })

/**
 * The systems that the server runs once a tick, and that clients run ahead of it and again after a misprediction.
 * Their `time` is the server's, and their queries see only `Simulated` entities unless they are `unrestricted()`.
 */
export const Predicted: Group = group({ name: 'Predicted', parent: NetStep, manual: true, only: Simulated })
