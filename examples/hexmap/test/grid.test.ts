import { NO_ENTITY } from '@shoaljs/ecs-core'
import { expect, test } from 'vitest'
import {
  Cell,
  cellAt,
  colorAt,
  createHexmap,
  mapOf,
  Neighbors,
  placeAt,
  readSide,
  Shading,
} from '../src/simulation/index.ts'
import { builtMap, centreOf, contents, placesOf, SIZES, trianglesOf } from './maps.ts'

/** NE, E, SE, SW, W, NW, as angles from east towards north. */
const BEARINGS = [60, 0, -60, -120, 180, 120].map((degrees) => (degrees * Math.PI) / 180)
const RADIUS = 1 / Math.sqrt(3)

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y)
const towards = ({ x, y }, angle, length) => ({ x: x + Math.cos(angle) * length, y: y - Math.sin(angle) * length })
const channels = (color) => [color >> 16, (color >> 8) & 0xff, color & 0xff]

test.each(SIZES)('on %ix%i, links are mutual and agree with cube coordinates', (width, height) => {
  const world = builtMap(width, height)
  const places = placesOf(width, height)
  expect(world.query(Cell).count).toBe(places.length)
  for (const place of places) {
    const cell = cellAt(world, place.column, place.row)
    const { x, y, z } = world.get(cell, Cell)
    expect([x, z, x + y + z]).toEqual([place.column - Math.floor(place.row / 2), place.row, 0])

    const links = [...world.buffer(cell, Neighbors)].map((link) => link.cell)
    const expected = BEARINGS.map((angle) => {
      const there = places.find((other) => distance(centreOf(other), towards(centreOf(place), angle, 1)) < 0.01)
      return there ? cellAt(world, there.column, there.row) : NO_ENTITY
    })
    expect(links).toEqual(expected)
    for (const [direction, other] of links.entries()) {
      if (other === NO_ENTITY) continue
      const cube = world.get(other, Cell)
      expect([cube.x - x, cube.y - y, cube.z - z].sort()).toEqual([-1, 0, 1])
      expect(world.buffer(other, Neighbors).get((direction + 3) % 6).cell).toBe(cell)
    }
  }
})

test.each(SIZES)('on %ix%i, a corner has one colour: the mean of the cells that meet there', (width, height) => {
  const world = builtMap(width, height)
  const places = placesOf(width, height)
  // Keyed by the exact position, so a corner that two cells place differently is counted twice.
  const colors = new Map()
  for (const vertex of trianglesOf(world).flat()) {
    const key = `${vertex.x} ${vertex.y}`
    colors.set(key, (colors.get(key) ?? new Set()).add(vertex.color))
  }
  const corners = 2 * (width + 1) * (height + 1) - 2
  expect(colors.size).toBe(places.length + corners)

  for (const [key, found] of colors) {
    const [x, y] = key.split(' ').map(Number)
    // At a centre, this is just the cell itself.
    const meeting = places.filter((place) => distance(centreOf(place), { x, y }) < RADIUS + 0.01)
    const theirs = meeting.map(({ column, row }) => channels(colorAt(world, column, row)))
    const mean = [0, 1, 2].map((k) => Math.round(theirs.reduce((sum, color) => sum + color[k], 0) / theirs.length))
    expect([...found].map(channels)).toEqual([mean])
  }
})

test.each(SIZES)('on %ix%i, picking finds the right cell on both sides of edges and corners', (width, height) => {
  const world = builtMap(width, height)
  const pick = (point) => cellAt(world, placeAt(point).column, placeAt(point).row)
  const wrong = []
  for (const place of placesOf(width, height)) {
    const cell = cellAt(world, place.column, place.row)
    const centre = centreOf(place)
    for (const [direction, angle] of BEARINGS.entries()) {
      const across = world.buffer(cell, Neighbors).get(direction).cell
      // From next to one corner, along the edge, to next to the other.
      for (const along of [-0.499, -0.25, 0, 0.25, 0.499]) {
        const edge = towards(towards(centre, angle, 0.5), angle + Math.PI / 2, along * RADIUS)
        if (pick(towards(edge, angle, -1e-4)) !== cell) wrong.push({ place, direction, along, side: 'inside' })
        if (pick(towards(edge, angle, 1e-4)) !== across) wrong.push({ place, direction, along, side: 'outside' })
      }
    }
  }
  expect(wrong).toEqual([])
})

test('in flat mode a cell is six triangles of its own colour, which cover it', () => {
  const world = builtMap(18, 3)
  world.set(mapOf(world), Shading, { mode: 'flat' })
  world.update(0)
  const triangles = trianglesOf(world)
  for (const place of placesOf(18, 3)) {
    const own = triangles.filter(([centre]) => distance(centre, centreOf(place)) < 0.01)
    expect(own.flat().map(({ color }) => color)).toEqual(Array(18).fill(colorAt(world, place.column, place.row)))
    expect(new Set(own.map(([, corner]) => `${corner.x} ${corner.y}`)).size).toBe(6)
    for (const [a, b, c] of own) {
      for (const side of [distance(a, b), distance(b, c), distance(c, a)]) expect(side).toBeCloseTo(RADIUS, 4)
    }
  }
})

test('the colours follow from the seed', () => {
  expect(contents(builtMap(9, 9, 5))).toEqual(contents(builtMap(9, 9, 5)))
  expect(contents(builtMap(9, 9, 5))).not.toEqual(contents(builtMap(9, 9, 6)))
  expect(new Set(contents(builtMap(9, 9)).colors).size).toBeGreaterThan(9)
})

test.each(['0', '501', '-3', '2.5', '', 'wide', '1e2', '0x10', '12px'])('"%s" is refused as a side', (text) => {
  expect(() => readSide('width', text)).toThrow(`The width must be a whole number from 1 to 500, not "${text}".`)
})

test('a map cannot be made in a size that is out of range', () => {
  expect(() => createHexmap({ width: 5, height: 501 })).toThrow(/height/)
  expect(() => createHexmap({ width: Number.NaN })).toThrow(/width/)
})
