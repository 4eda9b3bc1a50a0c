import { indexBy, Name, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const byName = indexBy(world, Name, 'value', { unique: true })
world.spawn(Name({ value: 'ann' }))
attempt(() => world.spawn(Name({ value: 'ann' })))

// Mended:
console.log(byName.get('ann') ?? world.spawn(Name({ value: 'ann' })))

// Output:
// [DUPLICATE_KEY] world.spawn(): Name.value has a unique index, and "ann" is held by ann#1. Give each its own value.
// 1
