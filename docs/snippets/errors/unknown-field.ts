import { World } from '@shoaljs/ecs-core'
import { attempt, Health } from './attempt.ts'

const world = new World()
attempt(() => world.spawn(Health(JSON.parse('{ "hp": 3 }'))))

// Mended:
console.log(world.get(world.spawn(Health(JSON.parse('{ "points": 3 }'))), Health))

// Output:
// [UNKNOWN_FIELD] Health(): Health has no field "hp". Use one of: points.
// { points: 3 }
