import { component, f32, mut, system, World } from '@shoaljs/ecs-core'

const Lifetime = component('Lifetime', { seconds: f32 })

const expire = system({
  name: 'expire',
  setup: (world) => ({ mortals: world.query(mut(Lifetime)) }),
  update({ commands, dt }, { mortals }) {
    mortals.each((life, entity) => {
      life.seconds -= dt
      if (life.seconds <= 0) commands.destroy(entity)
    })
  },
})

const report = system({
  name: 'report',
  before: [expire],
  requires: [Lifetime],
  setup: (world) => ({ mortals: world.query(Lifetime) }),
  update: (_, { mortals }) => console.log(mortals.count, 'alive'),
})

const world = new World().addSystems(expire, report)
for (const seconds of [0.1, 0.3]) world.spawn(Lifetime({ seconds }))
for (let frame = 0; frame < 4; frame++) world.update(0.2)

// Output:
// 2 alive
// 1 alive
