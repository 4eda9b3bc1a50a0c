import { type Group, group, Presentation } from '@shoaljs/ecs-core'

/**
 * Holds the renderer's systems. Each of them makes its change queries in its own setup. Made elsewhere, they could
 * belong to a user's system, roll back with a restore, and miss that system's writes.
 */
export const Render: Group = group({ name: 'render.frame', parent: Presentation, order: 'last' })
