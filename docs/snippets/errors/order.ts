import { system, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const move = system({ name: 'move', update: () => console.log('move') })
const aim = { name: 'aim', update: () => console.log('aim') }
attempt(() => world.addSystems(move, system({ ...aim, before: [move], after: [move] })))

// Mended:
world.addSystems(move, system({ ...aim, before: [move] })).update(0)

// Output:
// [ORDER] world.addSystems(): these constraints form a cycle: "move" before "aim", "aim" before "move". Drop one of them.
// aim
// move
