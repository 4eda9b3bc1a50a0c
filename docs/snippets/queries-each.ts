import { component, f32, mut, optional, tag, World } from '@shoaljs/ecs-core'

const Position = component('Position', { x: f32 })
const Velocity = component('Velocity', { x: f32 })
const Boost = component('Boost', { factor: f32(2) })
const Frozen = tag('Frozen')

const world = new World()
const entities = [
  world.spawn(Position, Velocity({ x: 1 })),
  world.spawn(Position, Velocity({ x: 1 }), Boost),
  world.spawn(Position, Velocity({ x: 1 }), Frozen),
]

const movers = world.query(mut(Position), Velocity, optional(Boost)).without(Frozen)
movers.each((position, velocity, boost) => {
  position.x += velocity.x * (boost?.factor ?? 1)
})
console.log(entities.map((entity) => world.get(entity, Position).x))

// Output:
// [ 1, 2, 0 ]
