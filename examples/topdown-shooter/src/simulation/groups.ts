import { FixedStep, group } from '@shoaljs/ecs-core'
import { physicsStep } from '@shoaljs/ecs-physics2d'

/** Everything moves, and triggers are pulled. */
export const Act = group({ name: 'Act', parent: FixedStep, before: [physicsStep] })

/** What physics found has its consequences. The dead are gone when this group ends. */
export const Resolve = group({ name: 'Resolve', parent: FixedStep, after: [physicsStep] })
