import { Parent, tag, World } from '@shoaljs/ecs-core'

const Egg = tag('Egg')
const Fish = tag('Fish')

const world = new World()
const commands = world.createCommands()
world.spawnMany(2, Egg)

world.query(Egg).each((egg) => {
  const fish = commands.spawn(Fish)
  commands.spawn(Egg, Parent({ entity: fish }))
  console.log(commands.destroy(egg), commands.destroy(egg))
})
console.log(world.query(Fish).count)
commands.playback()
console.log(world.query(Fish).count)

// Output:
// true false
// true false
// 0
// 2
