import { Initialization, Simulation, system, type World } from '@shoaljs/ecs-core'

const STEPS_PER_REPORT = 30

/** Reports the mean milliseconds of a fixed step, with the playback of its commands, about twice a second. */
export function timeSteps(world: World, report: (ms: number) => void): void {
  let ms = 0
  let steps = 0
  let began = 0
  let firstTick = 0
  const start = () => {
    began = performance.now()
    firstTick = world.time.tick
  }
  const stop = () => {
    ms += performance.now() - began
    steps += world.time.tick - firstTick
    if (steps < STEPS_PER_REPORT) return
    report(ms / steps)
    ms = steps = 0
  }
  // A frame's fixed steps run between these two groups.
  world.addSystems(
    system({ name: 'startStepTimer', group: Initialization, order: 'last', update: start }),
    system({ name: 'stopStepTimer', group: Simulation, order: 'first', update: stop }),
  )
}
