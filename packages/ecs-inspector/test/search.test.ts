import { Name, tag, World } from '@shoaljs/ecs-core'
import { afterEach, expect, test, vi } from 'vitest'
import { Search } from '../src/model/search.ts'

const Enemy = tag('Enemy')
const EnemyShot = tag('EnemyShot')

function find(world, filter) {
  const search = new Search(world)
  search.setFilter(filter)
  while (search.isPartial) search.advance()
  return Array.from({ length: search.count }, (_, index) => search.at(index))
}

afterEach(() => vi.restoreAllMocks())

test.each([
  ['', [1, 2, 3, 4]],
  ['GOB', [1, 2]],
  ['enemy', [1, 3]],
  [' enemy  gob ', [1]],
  ['enemy -shot', [1]],
  ['-king', [2, 3, 4]],
  ['-', [1, 2, 3, 4]],
  ['#3', [3]],
  ['(.*', [2]],
  ['dragon', []],
])('the search for "%s" finds %j', (text, found) => {
  const world = new World()
  world.spawn(Name({ value: 'Goblin king' }), Enemy)
  world.disable(world.spawn(Name({ value: 'Goblet (.*)' })))
  world.spawn(EnemyShot)
  world.spawn()
  expect(find(world, { text })).toEqual(found)
  expect(find(world, { text, component: Enemy })).toEqual(found.filter((entity) => entity === 1))
})

test('a long search comes in slices, and keeps the last whole result on show', () => {
  let now = 0
  vi.spyOn(performance, 'now').mockImplementation(() => now++)
  const world = new World()
  const all = world.spawnMany(100_000, Enemy)
  const search = new Search(world)
  search.advance()
  expect([search.isPartial, search.count]).toEqual([true, 6000])
  while (search.isPartial) search.advance()
  expect(search.indexOf(all[77_777])).toBe(77_777)

  world.destroy(all[0])
  while (!search.advance()) expect(search.count).toBe(100_000)
  expect([search.count, search.indexOf(all[0])]).toEqual([99_999, -1])
})
