import type { Entity } from '@shoaljs/ecs-core'

/** What the inspector uses of a renderer. The Pixi renderer is one as it stands; for another, write these few members. */
export interface InspectedRenderer {
  /** The element that shows the world. */
  readonly canvas: Element
  /** How the world lies on that element. */
  readonly camera: {
    /** The point that shows a world position, in CSS pixels from the element's top left. */
    toScreen(x: number, y: number): { x: number; y: number }
  }
  /** The topmost entity at a world position, or `NO_ENTITY`. Without it, there is no picking. */
  pick?(x: number, y: number): Entity
  /** If it is there, the inspector sets it while it has paused the world. */
  paused?: boolean
}

/** Whether something has what a renderer must have. */
export function isRenderer(given: InspectedRenderer): boolean {
  return typeof given?.camera?.toScreen === 'function' && 'canvas' in given
}

/** The transform from world positions to points on the canvas. */
export function projectionOf({ camera }: InspectedRenderer): DOMMatrix {
  const [origin, alongX, alongY] = [camera.toScreen(0, 0), camera.toScreen(1, 0), camera.toScreen(0, 1)]
  const { x, y } = origin
  return new DOMMatrix([alongX.x - x, alongX.y - y, alongY.x - x, alongY.y - y, x, y])
}
