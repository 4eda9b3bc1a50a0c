import { component, FixedStep, i8, mut, prefab, system, World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'

const Controls = component('Controls', { x: i8, y: i8 })
const Hero = prefab(Transform, Controls)

const walk = system({
  name: 'walk',
  group: FixedStep,
  setup: (world) => world.query(mut(Transform), Controls),
  update({ dt }, heroes) {
    heroes.each((pose, controls) => {
      pose.x += Math.sign(controls.x) * 6 * dt
      pose.y += Math.sign(controls.y) * 6 * dt
    })
  },
})

const world = new World().addSystems(walk)
const hero = world.spawn(Hero)

world.set(hero, Controls, { x: 1 })
world.update(1 / 60)
console.log(world.get(hero, Transform).x.toFixed(1))

// Output:
// 0.1
