import type { World } from '@shoaljs/ecs-core'
import { Contact } from '../simulation/index.ts'

/** Tells the world whether the mouse, one finger or two are on the map. To its input, each begins as `MouseLeft`. */
export function connectContact(world: World, canvas: HTMLCanvasElement): void {
  canvas.addEventListener('pointerdown', ({ pointerType, isPrimary }) => {
    world.setSingleton(Contact, { kind: pointerType !== 'touch' ? 'mouse' : isPrimary ? 'finger' : 'pinch' })
  })
}
