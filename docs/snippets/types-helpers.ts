import type { Component, Entity, Mut, Query, Schema, Values } from '@shoaljs/ecs-core'
import { component, f32, mut, World } from '@shoaljs/ecs-core'

const Position = component('Position', { x: f32, y: f32 })
const Velocity = component('Velocity', { x: f32, y: f32 })

type Vector = Values<typeof Position.fields>
type Movers = Query<[Mut<typeof Position>, typeof Velocity]>

function advance(position: Vector, velocity: Readonly<Vector>): void {
  position.x += velocity.x
  position.y += velocity.y
}

function moveAll(movers: Movers): void {
  movers.each(advance)
}

/** Works for any component, and keeps the types of its fields. */
function copy<S extends Schema>(world: World, from: Entity, to: Entity, type: Component<S>): Readonly<Values<S>> {
  world.add(to, type(world.get(from, type)))
  return world.get(to, type)
}

const world = new World()
const fish = world.spawn(Position, Velocity({ x: 2 }))
moveAll(world.query(mut(Position), Velocity))
console.log(copy(world, fish, world.spawn(), Position).x)

// Output:
// 2
