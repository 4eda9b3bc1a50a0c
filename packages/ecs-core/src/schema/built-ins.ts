import { buffer, component, tag } from './definition.ts'
import { entityRef, string } from './field.ts'

/**
 * Makes an entity the child of another, which must be alive. Add, set or remove it through the world or
 * commands, which keep `Children` in step. Destroying the parent destroys the child.
 */
export const Parent = component('Parent', { entity: entityRef })

/** The children of an entity that has any, oldest first. It is read-only: change the child's `Parent`. */
export const Children = buffer('Children', { entity: entityRef })

/** A name for debugging. Errors and `world.describe` show it. */
export const Name = component('Name', { value: string })

/** Destroys its entity at the end of the frame, after the systems of `Cleanup`. */
export const OneFrame = tag('OneFrame')

/** Carried by an entity that is switched off. */
export const Off = tag('shoal:off')
