import { component, f32, Name, system, World } from '@shoaljs/ecs-core'
import { entitiesOf, interceptFrames, labelOf, profileSystems, tablesOf } from '@shoaljs/ecs-core/inspect'

const Position = component('Position', { x: f32, y: f32 })
const world = new World().addSystems(system({ name: 'think', update() {} }))
world.spawn(Name({ value: 'Hero' }), Position)
world.spawnMany(1000, Position)

for (const { components, count, byteLength } of tablesOf(world)) {
  console.log(`${components.map((type) => type.name).join(' + ')}: ${count} in ${byteLength} bytes`)
}

const first = entitiesOf(world, { limit: 2 })
const second = entitiesOf(world, { after: first.at(-1), limit: 2 })
console.log([...first, ...second].map((entity) => labelOf(world, entity)).join(' '))

let paused = true
interceptFrames(world, (run) => {
  if (!paused) run()
})
profileSystems(world, ({ name }) => console.log(`${name} ran at tick ${world.time.tick}`))

world.update(1 / 60)
paused = false
world.update(1 / 60)

// Output:
// Name + Position: 1 in 192 bytes
// Position: 1000 in 16000 bytes
// Hero#1 Position#2 Position#3 Position#4
// think ran at tick 1
