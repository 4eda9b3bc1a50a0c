import { buffer, f32, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const Route = buffer('Route', { x: f32 })
const route = world.buffer(world.spawn(Route([{ x: 4 }])), Route)
attempt(() => route.get(route.length))

// Mended:
console.log(route.get(route.length - 1))

// Output:
// [OUT_OF_RANGE] buffer.get(): Route of Route#1 has no element 1. Its length is 1.
// { x: 4 }
