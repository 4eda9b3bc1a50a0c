import { component, entityRef, f32, World } from '@shoaljs/ecs-core'
import { load, save } from '@shoaljs/ecs-core/save'

const Position = component('Position', { x: f32, y: f32 })
const Enemy = component('Enemy', { target: entityRef })

const world = new World()
const player = world.spawn(Position({ x: 4 }))
const enemy = world.spawn(Position, Enemy({ target: player }))
const bytes = save(world)

const later = new World()
load(later, bytes, { types: [Position, Enemy] })
console.log(later.get(later.get(enemy, Enemy).target, Position).x)
console.log(later.hash() === world.hash())

// Output:
// 4
// true
