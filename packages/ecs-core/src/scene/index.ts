/**
 * Scenes: prefabs, entities and singletons authored in JSON, and loaded and unloaded as a unit.
 *
 * @module @shoaljs/ecs-core/scene
 */

export { type BakeContext, type Baker, baker } from './baker.ts'
export { prefabRef } from './prefab-ref.ts'
export { Scene } from './records.ts'
export { findInScene, loadScene, reloadScene, type SceneOptions, unloadScene } from './scene.ts'
export { SceneError } from './scene-error.ts'
export { sceneSchema } from './scene-schema.ts'
