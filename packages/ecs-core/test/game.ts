// Definitions that many tests share.

import { buffer, component, entityRef, event, f32, i32, shared, singleton, tag, u8 } from '@shoaljs/ecs-core'

export const Position = component('Position', { x: f32, y: f32 })
export const Velocity = component('Velocity', { x: f32, y: f32 })
export const Health = component('Health', { points: i32(10) })
export const Enemy = tag('Enemy')
export const Frozen = tag('Frozen')
export const Neighbors = buffer('Neighbors', { cell: entityRef, cost: f32(1) })
export const Team = shared('Team', { id: u8 })
export const Score = singleton('Score', { points: i32, best: i32(100) })
export const Hit = event('Hit', { target: entityRef, damage: i32(1) })
