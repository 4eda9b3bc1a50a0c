import { event, FixedStep, i32, Presentation, system, World } from '@shoaljs/ecs-core'

const Shot = event('Shot', { tick: i32 })

const shoot = system({
  name: 'shoot',
  group: FixedStep,
  update: ({ world, time }) => world.emit(Shot, { tick: time.tick }),
})

const sound = system({
  name: 'sound',
  group: Presentation,
  setup: (world) => ({ shots: world.reader(Shot) }),
  update(_, { shots }) {
    const ticks: number[] = []
    shots.each((shot) => ticks.push(shot.tick))
    console.log('frame heard', ticks)
  },
})

const world = new World().addSystems(shoot, sound)
for (const steps of [1, 0, 3]) world.update(steps / 60)

// Output:
// frame heard [ 1 ]
// frame heard []
// frame heard [ 2, 3, 4 ]
