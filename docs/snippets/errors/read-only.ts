import { mut, World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
const heal = (health: { points: number }) => console.log(++health.points)
world.spawn(Health)
attempt(() => world.query(Health).each(heal))

// Mended:
world.query(mut(Health)).each(heal)

// Output:
// [READ_ONLY] query.each(): this query only reads Health.points. Ask for mut(Health).
// 11
