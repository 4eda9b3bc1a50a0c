import { component, type Entity, f32, Presentation, system, World } from '@shoaljs/ecs-core'

const Position = component('Position', { x: f32 })

// Stands for the scene graph of any renderer.
const nodes = new Map<Entity, { left: number }>()

const syncNodes = system({
  name: 'syncNodes',
  group: Presentation,
  setup: (world) => ({ gone: world.removals(Position), moved: world.query(Position).changed(Position) }),
  update(_, { gone, moved }) {
    // Removals come first: an entity may have lost the component and gained it again.
    gone.each((entity) => nodes.delete(entity))
    moved.each((position, entity) => {
      const node = nodes.get(entity) ?? { left: 0 }
      node.left = position.x * 32
      nodes.set(entity, node)
    })
  },
})

const world = new World().addSystems(syncNodes)
const first = world.spawn(Position({ x: 1 }))
const snapshot = world.snapshot()
world.destroy(first)
world.spawn(Position({ x: 2 }))
world.update(1 / 60)
console.log([...nodes.values()])

world.restore(snapshot)
world.update(1 / 60)
console.log([...nodes.values()])

// Output:
// [ { left: 64 } ]
// [ { left: 32 } ]
