import { crc32 } from 'node:zlib'
import { buffer, Children, Parent, randomFromIndex, ShoalError, World } from '@shoaljs/ecs-core'
import { load, save } from '@shoaljs/ecs-core/save'
import { describe, expect, test } from 'vitest'
import { checksum } from '../src/save/checksum.ts'
import { readFile } from '../src/save/read-file.ts'
import { seal, writeFile } from '../src/save/write-file.ts'
import { emptyWorld, Path, refusal, Score, sampleWorld, stateOf, types, Unit } from './save-sample.ts'

const sample = sampleWorld()
const good = save(sample.world)

function errorOf(bytes) {
  const { world } = emptyWorld()
  world.spawn(Unit)
  return refusal(world, () => load(world, bytes, { types }))
}

describe('a damaged file is an error, and the world is untouched', () => {
  const { world } = sampleWorld()
  const codeOf = (bytes) => refusal(world, () => load(world, bytes, { types })).code

  test('cut at any length, or with bytes added', () => {
    for (let length = 0; length < good.length; length++) expect(codeOf(good.subarray(0, length))).toBe('SAVE_CORRUPT')
    expect(codeOf(Uint8Array.of(...good, 0))).toBe('SAVE_CORRUPT')
  })

  test('with any byte changed', () => {
    for (let at = 0; at < good.length; at++)
      expect(codeOf(good.with(at, good[at] ^ (1 << (at % 8))))).toBe('SAVE_CORRUPT')
  })

  test('after a trip through text', () => {
    expect(errorOf(new TextEncoder().encode(new TextDecoder().decode(good))).message).toContain('no Shoal save file')
  })

  test('and one in a later format says so', () => {
    const later = Buffer.from(good.with(8, 2))
    later.writeUInt32LE(crc32(later.subarray(0, -4)), later.length - 4)
    expect(codeOf(later)).toBe('SAVE_VERSION')
  })
})

test('the checksum is CRC-32, at any length and offset', () => {
  for (let end = 3; end < 40; end++) expect(checksum(good.subarray(3, end))).toBe(crc32(good.subarray(3, end)))
})

describe('a file with a good checksum and lying contents is refused', () => {
  const { root, young, old, bare } = sample
  const indexOf = (file, name) => file.types.findIndex((type) => type.name === name)
  const dataOf = (file, name) => file.data[indexOf(file, name)]
  const tableOf = (file, entity) => file.tables.find((table) => table.entities.includes(entity))
  const teamOf = (file) => tableOf(file, young).members.find((member) => member.value !== undefined)
  const stateNamed = (file, name) => file.states.find(([key]) => key === name)[1]

  test.each([
    ['a handle twice', 'twice', (file) => tableOf(file, bare).entities.fill(root)],
    ['a slot at two generations', 'twice', (file) => tableOf(file, bare).entities.fill(root + 2 ** 24)],
    ['NO_ENTITY alive', 'slot 0', (file) => tableOf(file, bare).entities.fill(0)],
    ['a far slot', 'past the last', (file) => tableOf(file, bare).entities.fill(2 ** 24 - 1)],
    ['a living entity in the free list', 'twice', (file) => file.free.fill(root + 2 ** 24, 0, 1)],
    ['a free list that loops', 'twice', (file) => file.free.fill(file.free[0])],
    ['a free slot at its first generation', 'second time', (file) => file.free.set([file.free[0] % 2 ** 24])],
    ['a living entity retired', 'twice', (file) => Object.assign(file, { retired: Float64Array.of(root) })],
    ['a dead parent', 'disagree', (file) => dataOf(file, 'Parent').columns[0].fill(root + 2 ** 24)],
    ['a parent that does not list its child', 'disagree', (file) => dataOf(file, 'Parent').columns[0].fill(bare, 1)],
    ['a child listed twice', 'disagree', (file) => dataOf(file, 'Children').columns[0].fill(old)],
    ['a dead child', 'disagree', (file) => dataOf(file, 'Children').columns[0].set([old + 2 ** 24])],
    ['an enum out of range', 'Unit.mood', (file) => dataOf(file, 'Unit').columns[0].fill(3)],
    ['a bool out of range', 'Unit.armed', (file) => dataOf(file, 'Unit').columns[1].fill(2)],
    ['a prefab that is not there', 'Score.reward', (file) => dataOf(file, 'Score').columns[1].fill(9)],
    ['a prefab that is its own child', 'child of a prefab', (file) => file.prefabs[0].children.push(0)],
    [
      'a shared value twice',
      'Team value',
      (file) => dataOf(file, 'Team').columns.map((column) => column.fill(column[0])),
    ],
    ['a shared value that is not there', 'missing', (file) => Object.assign(teamOf(file), { value: 2 })],
    ['a table twice', 'table twice', (file) => file.tables.push({ members: [], entities: Float64Array.of(7) })],
    ['an empty table', 'empty', (file) => file.tables.push({ members: [], entities: new Float64Array() })],
    ['a component twice', 'twice', (file) => tableOf(file, root).members.unshift(tableOf(file, root).members[0])],
    [
      'an event on an entity',
      'no component',
      (file) => tableOf(file, bare).members.push({ type: indexOf(file, 'Hit'), off: false }),
    ],
    ['a type twice', 'twice', (file) => Object.assign(file.types[0], { name: file.types[1].name })],
    ['a state twice', 'twice', (file) => file.states.push(file.states[0])],
    ['a state that its plug-in refuses', 'no weather', (file) => delete stateNamed(file, 'weather').cells],
    [
      'a clock at NaN',
      'out of range',
      (file) => Object.assign(stateNamed(file, 'shoal:clocks'), { elapsed: Number.NaN }),
    ],
    ['more fresh events than events', 'events', (file) => Object.assign(dataOf(file, 'Hit'), { fresh: 2 })],
    ['a buffer of 2^26 elements', 'a length asks for', (file) => dataOf(file, 'Path').lengths.fill(2 ** 26)],
    ['2^50 events', 'a length asks for', (file) => Object.assign(dataOf(file, 'Hit'), { count: 2 ** 50 })],
  ])('%s', (_, words, lie) => {
    const file = readFile(good)
    lie(file)
    expect(errorOf(writeFile(file))).toMatchObject({ code: 'SAVE_CORRUPT', message: expect.stringContaining(words) })
  })

  test('a hierarchy that agrees with itself and is a cycle', () => {
    const world = new World()
    world.spawn(Parent({ entity: world.spawn(Parent({ entity: world.spawn() })) }))
    const file = readFile(save(world))
    const members = ['Children', 'Parent'].map((name) => ({ type: indexOf(file, name), off: false }))
    file.tables = [{ members, entities: Float64Array.of(1, 2, 3) }]
    Object.assign(dataOf(file, 'Parent'), { columns: [Float64Array.of(3, 1, 2)] })
    Object.assign(dataOf(file, 'Children'), { columns: [Float64Array.of(2, 3, 1)], lengths: Uint32Array.of(1, 1, 1) })
    expect(errorOf(writeFile(file)).message).toContain('its own ancestor')
  })

  test('prefabs that double each other sixty times', () => {
    const file = readFile(good)
    for (let i = 0; i < 60; i++) file.prefabs.push({ parts: [], children: Array(2).fill(file.prefabs.length - 1) })
    expect(errorOf(writeFile(file)).message).toContain('larger than a world')
  })

  test('long buffers of elements without fields, which new fields would fill with defaults', () => {
    const world = new World()
    world.spawn(buffer('Path', {})([{}]))
    const file = readFile(save(world))
    file.data[0].lengths.fill(2 ** 26)
    expect(errorOf(writeFile(file)).message).toContain('a length asks for')
  })

  test('no length, wherever it stands, has memory allocated on its word', () => {
    const { world } = emptyWorld()
    let most = 0
    for (let at = 16; at < good.length - 4; at++) {
      const bytes = seal(Uint8Array.of(...good.subarray(0, at), 0xfe, 0xff, 0xff, 0x1f, ...good.subarray(at + 1)))
      const before = process.memoryUsage().arrayBuffers
      attempt(world, bytes, 'unknown')
      most = Math.max(most, process.memoryUsage().arrayBuffers - before)
    }
    expect(most).toBeLessThan(2 ** 20)
  })
})

/** Whether the file loads. If not, it must be a ShoalError that changes nothing. */
function attempt(world, bytes, drop) {
  const before = stateOf(world)
  try {
    load(world, bytes, { types, drop })
    return true
  } catch (error) {
    if (!(error instanceof ShoalError) || error.code === 'LOAD_FAILED') throw error
    expect(stateOf(world)).toEqual(before)
    return false
  }
}

/** Uses a world in every way that relies on its invariants. */
function exercise(world) {
  const copy = emptyWorld().world
  load(copy, save(world), { types })
  expect(copy.hash()).toBe(world.hash())
  const entities = world.query().includeDisabled().toArray()
  for (const entity of entities) {
    expect(world.describe(entity)).not.toMatch(/: undefined/)
    for (const child of world.children(entity)) expect(world.get(child, Parent).entity).toBe(entity)
    if (world.has(entity, Path)) world.buffer(entity, Path).push({})
  }
  const fresh = world.spawnMany(8, Unit)
  expect(new Set([...entities, ...fresh].map((entity) => entity % 2 ** 24)).size).toBe(entities.length + 8)
  if (world.hasSingleton(Score)) expect(world.getSingleton(Score).reward).not.toBeUndefined()
  world.update(0.02)
  for (const entity of [...entities, ...fresh]) world.destroy(entity)
  expect(world.query().includeDisabled().count + world.query(Children).count).toBe(0)
}

test('mutated files with mended checksums give a sound world or a ShoalError', () => {
  const outcomes = { loaded: 0, refused: 0 }
  for (let seed = 0; seed < 1500; seed++) {
    const random = randomFromIndex(seed)
    const bytes = [...good]
    for (let edits = random.pick([1, 1, 2, 4]); edits > 0; edits--) {
      const [at, from] = [random.int(16, bytes.length - 4), random.int(16, bytes.length - 4)]
      const byte = random.pick([bytes[at] + 1, bytes[at] - 1, bytes[at] ^ 2, 0, 1, 128, 255, random.int(0, 256)])
      if (random.next() < 0.8) bytes[at] = byte
      else bytes.splice(at, random.int(0, 4), ...bytes.slice(from, from + random.int(0, 4)))
    }
    const { world } = emptyWorld()
    const loaded = attempt(world, seal(Uint8Array.from(bytes)), seed % 2 ? 'unknown' : [])
    if (loaded) exercise(world)
    outcomes[loaded ? 'loaded' : 'refused']++
  }
  expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(150)
})
