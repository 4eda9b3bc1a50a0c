// Compiled by types.test.ts, and never run. Each expected error that does not occur is itself an error.

import type {
  Columns,
  Component,
  DynamicBuffer,
  Lookup,
  Mut,
  Optional,
  QueryTerm,
  RowArguments,
} from '@shoaljs/ecs-core'
import {
  component,
  type Entity,
  enumOf,
  f32,
  i32,
  indexBy,
  mut,
  object,
  optional,
  Query,
  system,
  World,
} from '@shoaljs/ecs-core'
import { Enemy, Health, Hit, Neighbors, Position, Score, Team, Velocity } from '../game.ts'

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false

/** `is<T>()(value, true)` compiles only if the value's type is exactly `T`. */
declare function is<Expected>(): <Actual>(value: Actual, proof: Same<Expected, Actual>) => void

const Mind = component('Mind', { mood: enumOf('calm', 'cross'), plan: object<Date>() })
const world = new World()
const e = world.spawn(Position({ x: 1 }), Enemy, Neighbors([{ cost: 2 }]), Mind({ mood: 'cross' }))

is<'calm' | 'cross'>()(world.get(e, Mind).mood, true)
is<Date | null>()(world.get(e, Mind).plan, true)
is<number | undefined>()(world.tryGet(e, Team)?.id, true)
is<Entity>()(world.buffer(e, Neighbors).get(0).cell, true)
is<number>()(world.lookup(Position).x.get(e), true)
is<Entity[]>()(indexBy(world, Mind, 'mood').get('calm'), true)
is<Entity | undefined>()(indexBy(world, Health, 'points', { unique: true }).get(1), true)
world.reader(Hit).each((hit) => is<Entity>()(hit.target, true))
world.onRemove(Health, (_, last) => is<number>()(last.points, true))
world.onRemove(Neighbors, (_, last) => is<number>()(last[0].cost, true))

const query = world.query(mut(Position), Enemy, Velocity, optional(Health), optional(Enemy), Team, Neighbors)
query.without(Mind).each((position, velocity, health, isEnemy, team, neighbors, entity) => {
  is<{ x: number; y: number }>()(position, true)
  is<{ readonly points: number } | undefined>()(health, true)
  is<boolean>()(isEnemy, true)
  is<Entity>()(entity, true)
  // @ts-expect-error: the term is read-only
  velocity.x = 1
  // @ts-expect-error: a shared value is read-only
  team.id = 1
  // @ts-expect-error: the buffer is read-only
  neighbors.push({})
  // @ts-expect-error: no such field
  position.z = 1
})
query.eachChunk((position, velocity, _health, _isEnemy, team, neighbors, { entities }) => {
  is<Float32Array>()(position.x, true)
  is<number>()(team.id, true)
  is<Entity>()(entities[0], true)
  is<number>()(neighbors.at(0).length, true)
  // @ts-expect-error: the term is read-only
  velocity.x[0] = 1
})

system({
  name: 'typed',
  setup: (world) => ({ movers: world.query(mut(Position)) }),
  when: ({ movers }) => movers,
  update({ commands }, { movers }) {
    movers.each((position) => is<number>()(position.x, true))
    // @ts-expect-error: no such field
    commands.set(e, Position, { z: 1 })
  },
})

// @ts-expect-error: no such field
Position({ z: 1 })
// @ts-expect-error: no such field
world.set(e, Position, { x: 1, z: 1 })
// @ts-expect-error: no such field
world.emit(Hit, { damge: 1 })
// @ts-expect-error: no such field
indexBy(world, Health, 'point')
// @ts-expect-error: no such name
Mind({ mood: 'glad' })
// @ts-expect-error: a copy is read-only
world.get(e, Position).x = 1
// @ts-expect-error: a number is no handle
world.destroy(1)
// @ts-expect-error: a singleton is no component
world.spawn(Score)
// @ts-expect-error: a buffer has no single value
world.get(e, Neighbors)
// @ts-expect-error: a shared component changes only through set
mut(Team)
// @ts-expect-error: where takes a shared value
query.where(Position({ x: 1 }))
// @ts-expect-error: a tag takes no argument
world.query(Enemy).each((_enemy, _entity) => {})

// What a user's own functions take can be named.
const named = world.query(mut(Position), Enemy, optional(Health), optional(mut(Velocity))).without(Mind)
is<Query<[Mut<typeof Position>, typeof Enemy, Optional<typeof Health>, Optional<typeof Velocity, true>]>>()(named, true)
export const anyQuery: Query = named
// @ts-expect-error: the query may not write
export const writer: Query<[Mut<typeof Position>]> = world.query(Position)
// @ts-expect-error: the query is of another component
export const other: Query<[typeof Position]> = world.query(Health)
export const lookup: Lookup<typeof Position.fields> = world.lookup(Position)
export const list: DynamicBuffer<typeof Neighbors.fields> = world.buffer(e, Neighbors)
named.eachChunk((position) => is<Columns<typeof Position.fields>>()(position, true))

function visit<T extends QueryTerm[]>(query: Query<T>, callback: (...row: [...RowArguments<T>, Entity]) => void): void {
  query.each(callback)
}
visit(world.query(Health), (health) => is<number>()(health.points, true))

function lengthOf<S extends { x: f32; y: f32 }>(type: Component<S>): number {
  const { x, y } = world.get(e, type)
  return Math.hypot(x, y)
}
lengthOf(component('Arrow', { x: f32(1), y: f32, age: i32 }))
// @ts-expect-error: it has no such fields
lengthOf(Health)

// @ts-expect-error: only a world makes one
new Query()

export const hovers = {
  Definition: component('Fish', { x: f32, age: i32(3), mood: enumOf('calm', 'cross')('cross') }),
  query: world.query(mut(Position), Enemy, optional(Health)),
}
