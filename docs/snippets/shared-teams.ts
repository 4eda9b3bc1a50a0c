import { component, enumOf, i32, shared, World } from '@shoaljs/ecs-core'

const Team = shared('Team', { colour: enumOf('red', 'blue') })
const Health = component('Health', { points: i32(10) })

const world = new World()
const [traitor] = world.spawnMany(3, Health, Team({ colour: 'red' }))
world.spawn(Health, Team({ colour: 'blue' }))
world.set(traitor, Team, { colour: 'blue' })

console.log(world.query(Health).where(Team({ colour: 'blue' })).count)
world.query(Team).eachChunk((team, { count }) => console.log(team.colour, count))

// Output:
// 2
// red 2
// blue 2
