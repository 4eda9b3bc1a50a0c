/**
 * A panel over any world: browse and edit entities, profile systems, pause, step and rewind.
 *
 * @module @shoaljs/ecs-inspector
 */

export { addInspector, type Inspector, type InspectorOptions } from './inspector.ts'
export type { InspectedRenderer } from './scene/renderer.ts'
