import { component, entityRef, enumOf, f32, tag, World } from '@shoaljs/ecs-core'

const Hunter = component('Hunter', { speed: f32(5), mood: enumOf('calm', 'cross'), target: entityRef })
const Boss = tag('Boss')

const world = new World()
const shark = world.spawn(Hunter({ mood: 'cross' }), Boss)
console.log(world.get(shark, Hunter), world.has(shark, Boss))

// Output:
// { speed: 5, mood: 'cross', target: 0 } true
