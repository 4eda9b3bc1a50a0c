import { component, FixedStep, i32, prefab, system, tag, World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { Collider, physics2d, physicsStep, Swept, triggers, Velocity } from '@shoaljs/ecs-physics2d'

const BULLETS = 1
const ENEMIES = 2

const Bullet = tag('Bullet')
const Health = component('Health', { points: i32(5) })
const Grunt = prefab(Health, Transform, Collider({ radius: 0.5, layer: ENEMIES, mask: BULLETS }))
const Shot = prefab(Bullet, Transform, Swept, Collider({ radius: 0.1, layer: BULLETS, mask: ENEMIES }))

const hurt = system({
  name: 'hurt',
  group: FixedStep,
  after: [physicsStep],
  setup: (world) => ({ hits: triggers(world, Bullet, Health), health: world.lookup(Health) }),
  update({ commands }, { hits, health }) {
    hits.entered((bullet, victim) => {
      // Only the first call is true, so a bullet hurts the first enemy on its path and no other.
      if (commands.destroy(bullet)) health.points.set(victim, health.points.get(victim) - 1)
    })
  },
})

const world = new World().use(physics2d()).addSystems(hurt)
const far = world.spawn(Grunt, Transform({ x: 6 }))
const near = world.spawn(Grunt, Transform({ x: 3 }))
world.spawn(Shot, Velocity({ x: 600 }))
world.update(1 / 60)

console.log('near', world.get(near, Health).points)
console.log('far', world.get(far, Health).points)

// Output:
// near 4
// far 5
