import { children, component, f32, prefab, tag, World } from '@shoaljs/ecs-core'

const Stats = component('Stats', { speed: f32(5), armour: f32 })
const Muzzle = tag('Muzzle')

const Grunt = prefab(Stats({ speed: 3 }), children(Muzzle))
const Veteran = prefab(Grunt, Stats({ armour: 2 }))

const world = new World()
const veteran = world.spawn(Veteran, Stats({ speed: 4 }))
world.spawnMany(100, Grunt)
console.log(world.get(veteran, Stats), world.query(Muzzle).count)

// Output:
// { speed: 4, armour: 2 } 101
