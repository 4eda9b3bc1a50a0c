// Snapshots beside a plain copy, and saves beside bitECS's snapshot serializer.
import { World } from '@shoaljs/ecs-core'
import { load, save } from '@shoaljs/ecs-core/save'
import { addComponent, addEntity, createWorld, query } from 'bitecs'
import { createSnapshotDeserializer, createSnapshotSerializer } from 'bitecs/serialization'
import { seeded, sum, times } from '../workloads.mjs'
import { addMovers, Position, totalOf, Velocity } from './shoal-worlds.mjs'

export { playOther } from './shoal-worlds.mjs'

function moverWorld() {
  const world = new World()
  return [world, addMovers(world, 100_000)]
}

export function snapshot() {
  const [world, [first]] = moverWorld()
  const kept = world.snapshot()
  const run = () => {
    world.snapshot(kept)
    world.set(first, Velocity, { x: 0 })
    world.restore(kept)
  }
  return { ops: 100_000, run, total: () => totalOf(world, Velocity, 'x'), expected: () => 100_000 }
}

/** Copies as many bytes as a snapshot has, out and back. */
export function copy() {
  const { byteLength } = moverWorld()[0].snapshot()
  const [live, kept] = times(2, () => new Uint8Array(byteLength).fill(1))
  const run = () => {
    kept.set(live)
    live[0] = 0
    live.set(kept)
  }
  return { ops: 100_000, run, total: () => sum(live, (byte) => byte), expected: () => byteLength }
}

/** Each format is given values that do not compress, and `read` loads into a new world and sums Position.x. */
const formats = {
  shoal(values) {
    const world = new World()
    for (const [x, y, vx, vy] of values) world.spawn(Position({ x, y }), Velocity({ x: vx, y: vy }))
    return {
      write: () => save(world),
      read(bytes) {
        const target = new World()
        load(target, bytes, { types: [Position, Velocity] })
        return () => totalOf(target, Position, 'x')
      },
    }
  },
  bitecs(values) {
    const size = values.length + 1
    const componentsFor = () => times(2, () => ({ x: new Float32Array(size), y: new Float32Array(size) }))
    const world = createWorld()
    const [position, velocity] = componentsFor()
    for (const row of values) {
      const e = addEntity(world)
      addComponent(world, e, position)
      addComponent(world, e, velocity)
      ;[position.x[e], position.y[e], velocity.x[e], velocity.y[e]] = row
    }
    return {
      write: createSnapshotSerializer(world, [position, velocity]),
      read(bytes) {
        const target = createWorld()
        const components = componentsFor()
        createSnapshotDeserializer(target, components)(bytes)
        return () => sum(query(target, components), (e) => components[0].x[e])
      },
    }
  },
}

export function saving({ format, count = 100_000, step }) {
  const random = seeded(2)
  const values = times(count, () => times(4, () => Math.floor(random() * 2 ** 24) / 2 ** 14))
  const { write, read } = formats[format](values)
  let bytes = write()
  let total = read(bytes)
  const sumOfX = sum(values, ([x]) => x)
  const expected = () => sumOfX
  if (total() !== expected()) throw new Error(`${format} did not load what it saved`)
  // Otherwise each collection would have to trace the inputs, a million arrays at the larger size.
  values.length = 0
  if (step === 'size') return { sample: () => bytes.byteLength / count }
  const steps = {
    save() {
      bytes = write()
    },
    load() {
      total = read(bytes)
    },
  }
  return { ops: count, run: steps[step], total: () => (step === 'save' ? read(bytes) : total)(), expected }
}
