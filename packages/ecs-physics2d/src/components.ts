import { bool, component, enumOf, f32, f64, u32 } from '@shoaljs/ecs-core'

/** The mask that has every layer. */
export const ALL_LAYERS = 0xffffffff

/**
 * A shape that triggers, solid bodies and spatial queries see. It needs a `Transform`, which moves, turns and scales it.
 * Two colliders meet when each one's `mask` has a bit of the other's `layer`; by default all do.
 */
export const Collider = component('Collider', {
  shape: enumOf('circle', 'box'),
  /** Of a circle. It grows with the larger of the two scales. */
  radius: f32(0.5),
  /** Of a box, from side to side. */
  width: f32(1),
  /** Of a box, from side to side. */
  height: f32(1),
  /** Where the shape's centre is, in the entity's own space. */
  offsetX: f32,
  /** Where the shape's centre is, in the entity's own space. */
  offsetY: f32,
  /** What this is, as bits. */
  layer: u32(1),
  /** The layers that this meets, as bits. */
  mask: u32(ALL_LAYERS),
})

/** Moves an entity's `Transform` in every physics step, or a child's `LocalTransform`. It needs no collider. */
export const Velocity = component('Velocity', {
  /** Units a second. */
  x: f32,
  /** Units a second. */
  y: f32,
  /** Radians a second. */
  angular: f32,
  /** How fast all three fade: after `t` seconds, `e^(-damping * t)` of each is left. */
  damping: f32,
})

/**
 * Tests a collider along the line from where the previous physics step left it, so that it cannot jump over anything.
 * Add it without values; physics keeps the fields. `teleport` moves a swept collider without sweeping.
 */
export const Swept = component('Swept', {
  /** Where the next path begins. */
  x: f32,
  /** Where the next path begins. */
  y: f32,
  /** The number of the physics step that `x` and `y` are meant for. In any other step they are taken afresh. */
  step: f64,
})

/** Makes a collider solid: bodies whose layers meet push each other apart, and never turn. */
export const Body = component('Body', {
  /** Of two bodies, the lighter gives way more. */
  mass: f32(1),
  /** A static body is never pushed. It may still move by `Velocity`. */
  static: bool,
})
