import { tag, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
world.spawn(tag('Enemy'))
attempt(() => world.spawn(tag('Enemy')))

// Mended:
const Boss = tag('Boss')
console.log(world.spawn(Boss), world.spawn(Boss))

// Output:
// [DUPLICATE_NAME] world.spawn(): this world already uses another definition named "Enemy". Define it once and import it, or rename one.
// 2 3
