import { MeshIndices, MeshVertices } from '@shoaljs/ecs-render-pixi/headless'
import { createHexmap, readMap } from '../src/simulation/index.ts'

/** A blended map whose meshes are built. */
export function builtMap(width, height, seed = 1) {
  const world = createHexmap({ width, height, seed, shading: 'blended' })
  world.update(0)
  return world
}

/** Every size up to 9x9, then some that span several patches. */
export const SIZES = [...placesOf(9, 9).map(({ column, row }) => [column + 1, row + 1]), [17, 33], [33, 2]]

/** All places of a map, row by row. */
export function placesOf(width, height) {
  return Array.from({ length: width * height }, (_, i) => ({ column: i % width, row: Math.floor(i / width) }))
}

/** The centre of a cell, worked out without the example's geometry. */
export function centreOf({ column, row }) {
  return { x: column + (row % 2 ? 0.5 : 0), y: (-row * Math.sqrt(3)) / 2 }
}

/** The triangles of all meshes, each as three vertices. */
export function trianglesOf(world) {
  const triangles = []
  world.query(MeshVertices, MeshIndices).each((vertices, indices) => {
    const corners = [...indices].map(({ index }) => vertices.get(index))
    for (let i = 0; i < corners.length; i += 3) triangles.push(corners.slice(i, i + 3))
  })
  return triangles
}

/** The map as plain data, to compare. */
export function contents(world) {
  const { width, height, colors } = readMap(world)
  return { width, height, colors: [...colors] }
}
