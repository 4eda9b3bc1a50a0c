import { component } from '../schema/definition.ts'
import { bool, f32 } from '../schema/field.ts'

const pose = { x: f32, y: f32, rotation: f32, scaleX: f32(1), scaleY: f32(1) }

/** Where an entity is, always in world space. A positive rotation, in radians, turns +x towards +y. */
export const Transform = component('Transform', pose)

/** Where a child is relative to its `Parent`. Its `Transform` is written from this, and is added if it has none. */
export const LocalTransform = component('LocalTransform', pose)

/**
 * Add this to what moves in `FixedStep`, to have it drawn smoothly at any refresh rate. It holds the pose at
 * the start of the latest step, once `ready`; a renderer blends from there to `Transform` by `time.alpha`.
 */
export const Interpolated = component('Interpolated', { x: f32, y: f32, rotation: f32, ready: bool })
