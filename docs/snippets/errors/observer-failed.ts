import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
world.onAdd(Health, (entity) => {
  if (world.get(entity, Health).points < 1) throw new Error('born dead')
  console.log('born')
})
attempt(() => world.spawn(Health({ points: 0 })))

// Mended:
world.spawn(Health({ points: 1 }))

// Output:
// [OBSERVER_FAILED] An onAdd observer of Health threw: born dead
// born
