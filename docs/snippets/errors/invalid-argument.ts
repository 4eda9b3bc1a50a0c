import { World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

attempt(() => new World({ fixedDt: 0 }))

// Mended:
console.log(new World({ fixedDt: 1 / 50 }).fixedDt)

// Output:
// [INVALID_ARGUMENT] new World(): fixedDt must be a time in seconds, 0.000001 or more, not 0.
// 0.02
