import { component, f32, World } from '@shoaljs/ecs-core'

const Position = component('Position', { x: f32 })

const world = new World()
world.setAllocator({
  allocate: (Type, length) => new Type(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT), 0, length),
  free() {},
})
world.spawnMany(100, Position)
world.query(Position).eachChunk((position) => console.log(position.x.buffer instanceof SharedArrayBuffer))

// Output:
// true
