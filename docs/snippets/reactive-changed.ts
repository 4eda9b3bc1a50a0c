import { component, i32, Presentation, system, World } from '@shoaljs/ecs-core'

const Health = component('Health', { points: i32(10) })

const healthBars = system({
  name: 'healthBars',
  group: Presentation,
  setup: (world) => ({ hurt: world.query(Health).changed(Health), gone: world.removals(Health) }),
  when: ({ hurt, gone }) => [hurt, gone],
  update(_, { hurt, gone }) {
    gone.each((entity) => console.log('erase bar', entity))
    hurt.each((health, entity) => console.log('draw bar', entity, 'at', health.points))
  },
})

const world = new World().addSystems(healthBars)
const [a, b] = world.spawnMany(2, Health)
world.update(0)
world.update(0) // Nothing has changed, so the system does not run.
world.set(a, Health, { points: 4 })
world.destroy(b)
world.update(0)

// Output:
// draw bar 1 at 10
// draw bar 2 at 10
// erase bar 2
// draw bar 1 at 4
