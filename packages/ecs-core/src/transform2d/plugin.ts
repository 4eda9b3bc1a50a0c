import { FixedStep, Presentation } from '../schedule/group.ts'
import { system } from '../world/system.ts'
import type { Plugin } from '../world/world.ts'
import { poseKeeper } from './interpolation.ts'
import { propagateTransforms } from './propagation.ts'

// Each step begins by placing children, so it starts from the same values whether or not a frame was drawn
// since the last one. That keeps the hash independent of the frame rate.
const beginStep = system({
  name: 'transform2d.beginStep',
  group: FixedStep,
  order: 'first',
  setup: poseKeeper,
  update({ world }, keepPoses) {
    propagateTransforms(world)
    keepPoses()
  },
})

const placeChildren = system({
  name: 'transform2d.placeChildren',
  group: Presentation,
  order: 'first',
  update: ({ world }) => propagateTransforms(world),
})

// One object for all callers, so that a world takes it once however many plug-ins ask for it.
const plugin: Plugin = {
  name: 'transform2d',
  install(world) {
    world.addSystems(beginStep, placeChildren)
  },
}

/**
 * Keeps children's `Transform` and every `Interpolated` up to date. Physics and the renderer install it themselves,
 * and using it again does nothing.
 */
export function transform2d(): Plugin {
  return plugin
}
