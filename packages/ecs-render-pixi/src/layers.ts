// Everything drawn is a child of the world container, sorted by zIndex. A user's own child with zIndex n lies on top
// of layer n; the renderer's children of that layer take the fractions just below n.
import type { Entity } from '@shoaljs/ecs-core'
import type { Container } from 'pixi.js'
import { badArgument } from './arguments.ts'

const BELOW = { floor: 0.8, mesh: 0.6, sprite: 0.4, view: 0.2 }

/** The zIndex of a kind of thing in a layer. `rank` orders things of one kind. */
export function depthOf(kind: keyof typeof BELOW, layer: number, rank = 0): number {
  return layer - BELOW[kind] + rank * 1e-6
}

/** Returns `layer` if `Sprite.layer` could hold it. */
export function checkLayer(what: string, layer: number): number {
  if (!Number.isInteger(layer) || layer < -32768 || layer > 32767) {
    throw badArgument(what, layer, 'a whole number from -32768 to 32767')
  }
  return layer
}

/** Is told of each entity drawn at a point, in drawing order where depths are equal. */
export type PickVisitor = (entity: Entity, depth: number) => void

/** Removes many children in one pass. Pixi's `removeChild` searches and shifts the whole list for each. */
export function detachAll(parent: Container, leaving: ReadonlySet<Container>): void {
  const { children } = parent
  const detached: Container[] = []
  let kept = 0
  for (const child of children) {
    if (leaving.has(child)) detached.push(child)
    else children[kept++] = child
  }
  if (detached.length === 0) return
  for (const [i, child] of detached.entries()) children[kept + i] = child
  parent.removeChildren(kept)
}
