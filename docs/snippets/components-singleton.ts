import { i32, singleton, World } from '@shoaljs/ecs-core'

const Score = singleton('Score', { points: i32, lives: i32(3) })

const world = new World()
world.setSingleton(Score, { points: 10 })
world.setSingleton(Score, { lives: world.getSingleton(Score).lives - 1 })
console.log(world.getSingleton(Score))

// Output:
// { points: 10, lives: 2 }
