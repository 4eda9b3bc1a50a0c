import { component, i32, World } from '@shoaljs/ecs-core'

const Loot = component('Loot', { gold: i32 })

const world = new World()
world.onAdd(Loot, (entity) => console.log('appeared with', world.get(entity, Loot).gold))
world.onRemove(Loot, (_, last) => console.log('dropped', last.gold))

const chest = world.spawn(Loot({ gold: 5 }))
world.set(chest, Loot, { gold: 7 })
world.destroy(chest)

// Output:
// appeared with 5
// dropped 7
