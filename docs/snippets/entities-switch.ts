import { component, f32, World } from '@shoaljs/ecs-core'

const Shield = component('Shield', { charge: f32 })

const world = new World()
const shielded = world.query(Shield)
const ship = world.spawn(Shield({ charge: 3 }))

world.disable(ship, Shield)
console.log(shielded.count, shielded.includeDisabled().count, world.get(ship, Shield))
world.enable(ship, Shield)
console.log(shielded.count)

// Output:
// 0 1 { charge: 3 }
// 1
