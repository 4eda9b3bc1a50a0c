import { component, i32, indexBy, Name, World } from '@shoaljs/ecs-core'

const Floor = component('Floor', { level: i32 })

const world = new World()
const byName = indexBy(world, Name, 'value', { unique: true })
const byLevel = indexBy(world, Floor, 'level')

const ann = world.spawn(Name({ value: 'ann' }), Floor({ level: 1 }))
world.spawnMany(3, Floor({ level: 2 }))
world.set(ann, Floor, { level: 2 })

console.log(byName.get('ann') === ann, byName.get('bob'))
console.log(byLevel.get(2).length, byLevel.has(1))

// Output:
// true undefined
// 4 false
