import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
const kept: { points: number }[] = []
world.spawn(Health)
world.query(Health).each((health) => kept.push(health))
attempt(() => kept[0].points)

// Mended:
world.query(Health).each((health) => kept.push({ ...health }))
console.log(kept[1].points)

// Output:
// [STALE_ACCESS] A component from each() was used after the iteration. Copy it with { ...value }, or keep the entity.
// 10
