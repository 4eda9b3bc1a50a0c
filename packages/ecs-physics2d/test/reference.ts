// Slow geometry for the tests to compare with. It shares no method with the package: a box is a list of corners,
// and everything is a distance between segments.
import type { Entity, World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { Collider } from '../src/index.ts'

export type Point = [number, number]
/** The convex hull of some points, grown by a radius. */
export interface Figure {
  points: Point[]
  radius: number
}

/** Nearer misses and shallower hits than this may go either way. */
export const TOLERANCE = 1e-4

export function boxFigure(x: number, y: number, width: number, height: number, rotation: number): Figure {
  const corners: Point[] = [
    [-width / 2, -height / 2],
    [width / 2, -height / 2],
    [width / 2, height / 2],
    [-width / 2, height / 2],
  ]
  return { points: corners.map((corner) => add([x, y], turn(corner, rotation))), radius: 0 }
}

export function figureOf(world: World, entity: Entity): Figure {
  const { x, y, rotation, scaleX, scaleY } = world.get(entity, Transform)
  const { shape, radius, width, height, offsetX, offsetY } = world.get(entity, Collider)
  const centre = add([x, y], turn([offsetX * scaleX, offsetY * scaleY], rotation))
  if (shape === 'box') return boxFigure(...centre, width * scaleX, height * scaleY, rotation)
  return { points: [centre], radius: radius * Math.max(Math.abs(scaleX), Math.abs(scaleY)) }
}

/** The space that a figure passed through, having come from `back`. */
export function smear({ points, radius }: Figure, back: Point): Figure {
  return { points: [...points, ...points.map((point) => add(point, back))], radius }
}

/** The distance between two figures; negative, by how deep, if they overlap. */
export function gap(a: Figure, b: Figure): number {
  const differences = a.points.flatMap(([x, y]) => b.points.map(([u, v]): Point => [x - u, y - v]))
  const outline = hull(differences)
  let distance = Number.POSITIVE_INFINITY
  let inside = outline.length > 2
  outline.forEach((p, i) => {
    const q = outline[(i + 1) % outline.length]
    const [dx, dy] = [q[0] - p[0], q[1] - p[1]]
    const t = Math.min(1, Math.max(0, -(p[0] * dx + p[1] * dy) / (dx * dx + dy * dy) || 0))
    distance = Math.min(distance, Math.hypot(p[0] + t * dx, p[1] + t * dy))
    if (cross(p, q, [0, 0]) < 0) inside = false
  })
  return (inside ? -distance : distance) - a.radius - b.radius
}

function hull(given: Point[]): Point[] {
  // Rounding makes points that differ only by error coincide, so that no edge has a direction made of noise.
  const points = given.map((point) => point.map((value) => Math.round(value * 1e7) / 1e7) as Point)
  points.sort((p, q) => p[0] - q[0] || p[1] - q[1])
  const half = (list: Point[]) => {
    const chain: Point[] = []
    for (const point of list) {
      while (chain.length > 1 && cross(chain[chain.length - 2], chain[chain.length - 1], point) <= 0) chain.pop()
      chain.push(point)
    }
    return chain.slice(0, -1)
  }
  return points.length === 1 ? points : [...half(points), ...half(points.toReversed())]
}

function cross(p: Point, q: Point, r: Point): number {
  return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
}

function add(p: Point, q: Point): Point {
  return [p[0] + q[0], p[1] + q[1]]
}

function turn([x, y]: Point, angle: number): Point {
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)]
}
