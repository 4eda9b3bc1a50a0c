import { World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const [now, last] = [1000, 1020]
attempt(() => world.update((now - last) / 1000))

// Mended:
world.update(Math.max(0, now - last) / 1000)
console.log(world.time.elapsed)

// Output:
// [INVALID_DT] world.update(): dt must be a finite number of seconds, 0 or more, not -0.02.
// 0
