import { component, object, World } from '@shoaljs/ecs-core'
import { load, save } from '@shoaljs/ecs-core/save'

const Explorer = component('Explorer', {
  visited: object<Set<string>>({
    codec: { encode: (places) => [...places], decode: (data) => new Set(data as string[]) },
  }),
  route: object<number[]>({ transient: true }),
})

const world = new World()
const scout = world.spawn(Explorer({ visited: new Set(['cave']), route: [1, 2] }))
load(world, save(world))

const { visited, route } = world.get(scout, Explorer)
console.log(visited?.has('cave'), route)

// Output:
// true null
