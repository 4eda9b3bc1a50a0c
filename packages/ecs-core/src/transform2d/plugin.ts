import { FixedStep, Presentation } from '../schedule/group.ts'
import { system } from '../world/system.ts'
import { type Plugin, storageOf, type World } from '../world/world.ts'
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

/** Installs `transform2d` unless the world has it. This is for plug-ins that build on it. */
export function useTransforms(world: World): void {
  storageOf(world, 'useTransforms()')
  if (!world.schedule.systems.has(beginStep)) world.addSystems(beginStep, placeChildren)
}

/** Keeps children's `Transform` and every `Interpolated` up to date. Physics and the renderer install it themselves. */
export function transform2d(): Plugin {
  return { name: 'transform2d', install: useTransforms }
}
