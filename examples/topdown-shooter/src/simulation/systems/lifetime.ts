import { f32, mut, system } from '@shoaljs/ecs-core'
import { kernel } from '@shoaljs/ecs-jobs'
import { Lifetime } from '../components.ts'
import { Resolve } from '../groups.ts'

/** Removes bullets and particles whose time is up. It runs after hits, so a bullet's last step counts. */
export const expire = system({
  name: 'expire',
  group: Resolve,
  setup: (world) => ({
    mortals: world.query(Lifetime),
    age: kernel(world.query(mut(Lifetime)), { dt: f32 }, (life, { dt }) => {
      life.seconds -= dt
    }),
  }),
  update({ commands, dt }, { mortals, age }) {
    age({ dt })
    // Rounding may leave a sliver of a step, which counts as nothing.
    const sliver = dt / 2
    mortals.eachChunk(({ seconds }, { count, entities }) => {
      for (let row = 0; row < count; row++) if (seconds[row] < sliver) commands.destroy(entities[row])
    })
  },
})
