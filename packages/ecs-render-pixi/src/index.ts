/**
 * Draws a Shoal world with Pixi: sprites, meshes, views, camera, input and the frame loop.
 * @module
 */
export type { Area, Camera, Point } from './camera.ts'
export type { FloorOptions } from './floor.ts'
export * from './headless.ts'
export { rendererOf, startRenderer } from './pixi-renderer.ts'
export type { Renderer, RendererOptions, RenderStats } from './renderer.ts'
export { type Atlas, drawAtlas, textureAtlas } from './sprites/atlas.ts'
export type { Drawing } from './sprites/drawing.ts'
export type { ViewOptions, Views } from './views.ts'
