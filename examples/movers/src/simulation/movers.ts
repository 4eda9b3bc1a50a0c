import { World } from '@shoaljs/ecs-core'
import { readMouse } from './mouse.ts'
import { changeSprite, createMover, faceTarget, move, sendMover } from './systems.ts'

/** A world with two mouse buttons, and no movers yet. */
export function createMovers({ seed = 1 } = {}): World {
  return new World({ seed }).addSystems(readMouse, createMover, sendMover, faceTarget, move, changeSprite)
}
