import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
const living = world.query(Health)
attempt(() => living.single())

// Mended:
console.log(living.count === 1 ? living.single() : 'nobody')

// Output:
// [NOT_SINGLE] query(Health).single(): 0 entities match, not 1. Check its count first, or use each.
// nobody
