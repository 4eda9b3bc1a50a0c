import { OneFrame, tag, World } from '@shoaljs/ecs-core'

const Arrived = tag('Arrived', { oneFrame: true })

const world = new World()
const walker = world.spawn(Arrived)
const request = world.spawn(OneFrame)
world.update(0)
console.log(world.isAlive(walker), world.has(walker, Arrived), world.isAlive(request))

// Output:
// true false false
