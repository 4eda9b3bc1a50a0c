import { component, i32, Name, tag, World } from '@shoaljs/ecs-core'

const Health = component('Health', { points: i32(10) })
const Poisoned = tag('Poisoned')

const world = new World()
const hero = world.spawn(Name({ value: 'hero' }), Health)
world.add(hero, Poisoned)

const { points } = world.lookup(Health)
points.set(hero, points.get(hero) - 1)
console.log(world.describe(hero))

world.destroy(hero)
world.spawn(Health)
console.log(world.isAlive(hero), world.tryGet(hero, Health))

// Output:
// hero#1
//   Health { points: 9 }
//   Name { value: "hero" }
//   Poisoned
// false undefined
