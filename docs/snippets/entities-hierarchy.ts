import { Parent, World } from '@shoaljs/ecs-core'

const world = new World()
const ship = world.spawn()
const turret = world.spawn(Parent({ entity: ship }))
const pilot = world.spawn(Parent({ entity: ship }))
console.log(world.children(ship).length)

world.remove(pilot, Parent)
world.destroy(ship)
console.log(world.isAlive(turret), world.isAlive(pilot))

// Output:
// 2
// false true
