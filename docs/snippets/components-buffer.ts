import { buffer, f32, World } from '@shoaljs/ecs-core'

const Route = buffer('Route', { x: f32, y: f32 })

const world = new World()
const guard = world.spawn(Route([{ x: 1 }, { x: 2, y: 2 }]))
const route = world.buffer(guard, Route)
route.push({ x: 3 })
route.removeAt(0)
console.log([...route], route.column('x').join())

// Output:
// [ { x: 2, y: 2 }, { x: 3, y: 0 } ] 2,3
