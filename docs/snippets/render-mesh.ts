import { World } from '@shoaljs/ecs-core'
import { Mesh, MeshVertices } from '@shoaljs/ecs-render-pixi/headless'

const world = new World()
const triangle = world.spawn(
  Mesh({ layer: -1 }),
  MeshVertices([
    { x: 0, y: -2, color: 0xff0000 },
    { x: 2, y: 2, color: 0x00ff00 },
    { x: -2, y: 2, color: 0x0000ff },
  ]),
)

// A renderer would upload this mesh, and no other, in its next frame.
const vertices = world.buffer(triangle, MeshVertices)
vertices.mutColumn('color').fill(0xffcc00, 1)
console.log(Array.from(vertices.column('color'), (color) => color.toString(16)).join(' '))

// Output:
// ff0000 ffcc00 ffcc00
