import { component, f32, u8, World } from '@shoaljs/ecs-core'
import { load, save, withMigrations } from '@shoaljs/ecs-core/save'

// The first release of a game.
const old = new World()
const hero = old.spawn(component('Life', { hearts: u8, halves: u8 })({ hearts: 3, halves: 1 }))
const bytes = save(old)

// Two releases later.
const Health = withMigrations(
  component('Health', { hp: f32, max: f32(100) }),
  { formerName: 'Life', rename: { hearts: 'hp' } },
  { convert: ({ hp, halves }) => ({ hp: Number(hp) * 20 + Number(halves) * 10 }), drop: ['halves'] },
)

const world = new World()
load(world, bytes, { types: [Health] })
console.log(JSON.stringify(world.get(hero, Health)))

// Output:
// {"hp":70,"max":100}
