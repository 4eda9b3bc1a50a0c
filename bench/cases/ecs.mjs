// Iteration and structural changes, beside the other ECS libraries. Times are for one entity.
import { costOver, faster, PEERS, peers, within } from './goals.mjs'

const ALL = Object.keys(PEERS)
const shoal = (name, entry, options) => ({ name: `Shoal ${name}`, library: 'shoal', entry, options })
const kernel = (entry, options, name = 'kernel') => ({
  name: `Shoal ${name}`,
  library: 'shoal-kernels',
  entry,
  options,
})

const trio = (id, title, entry) => ({
  id,
  title,
  entrants: [shoal('eachChunk', entry), kernel(entry), ...peers(entry)],
  goals: [faster('Shoal eachChunk', ALL, 1), faster('Shoal kernel', ALL)],
})

const core = [
  {
    id: 'move',
    title: 'Move 100,000, after half were destroyed in random order and replaced',
    entrants: [
      kernel('move'),
      shoal('eachChunk', 'moveChunks'),
      shoal('each', 'moveEach'),
      ...peers('move'),
      { name: 'koota updateEach', library: 'koota', entry: 'moveEach' },
    ],
    goals: [
      faster('Shoal kernel', ALL, 9),
      faster('Shoal kernel', ['bitECS'], 8),
      faster('Shoal each', ['koota updateEach', 'miniplex'], 6),
      faster('Shoal each', ['koota']),
      faster('Shoal each', ['bitECS'], 0.9),
    ],
  },
  {
    id: 'nearest',
    title: 'Find the nearest of 8 players for 100,000',
    entrants: [
      kernel('nearest'),
      kernel('nearest', { workers: 1 }, 'kernel, two threads'),
      { name: 'bitECS', library: 'bitecs', entry: 'nearest' },
    ],
    goals: [faster('Shoal kernel', ['bitECS'], 8), faster('Shoal kernel, two threads', ['Shoal kernel'], 1.6)],
  },
  trio('iterate-five', '1,000 entities with 5 components and 5 queries', 'five'),
  trio('iterate-swap', '4 × 1,000 entities with 3 queries that swap values', 'swap'),
  trio('iterate-fragments', '26 tables of 100', 'fragments'),
  {
    id: 'tag',
    title: 'Add and remove a tag on 1,000',
    entrants: [shoal('one by one', 'tag'), shoal('addAll and removeAll', 'tagAll'), ...peers('tag')],
    goals: [faster('Shoal one by one', ALL, 1.1), faster('Shoal addAll and removeAll', ALL)],
  },
  {
    id: 'spawn',
    title: 'Spawn and destroy 1,000, one by one',
    entrants: [shoal('one by one', 'spawn'), ...peers('spawn')],
    goals: [faster('Shoal one by one', ['piecs'], 0.6)],
  },
  {
    id: 'spawn-values',
    title: 'Spawn and destroy 1,000, with four field values given',
    entrants: [
      shoal('one by one', 'spawnValues'),
      shoal('commands', 'spawnCommands'),
      shoal('spawnMany and destroyAll', 'spawnBulk'),
      ...peers('spawnValues'),
    ],
    goals: [
      faster('Shoal one by one', ['bitECS', 'koota', 'miniplex'], 6),
      faster('Shoal spawnMany and destroyAll', ['piecs'], 1.5),
      costOver('Shoal commands', 'Shoal one by one', 2),
    ],
  },
  {
    id: 'access',
    title: 'Read and write a field by handle, for 100,000 in random order',
    entrants: [shoal('lookup', 'access'), shoal('get and set', 'accessCopies'), ...peers('access')],
    goals: [faster('Shoal lookup', ALL)],
  },
]

const plain = (entrant) => ({
  ...entrant,
  name: `${entrant.name}, no codegen`,
  flags: ['--disallow-code-generation-from-strings'],
})
const withAndWithout = [
  shoal('each', 'moveEach'),
  shoal('eachChunk', 'moveChunks'),
  shoal('tag', 'tag'),
  shoal('spawn with values', 'spawnValues'),
  shoal('lookup', 'access'),
]

const scaled = (label, options) => [
  kernel('move', options, `kernel, ${label}`),
  shoal(`eachChunk, ${label}`, 'moveChunks', options),
  shoal(`each, ${label}`, 'moveEach', options),
]

const otherSpawns = [
  shoal('two kinds in turn', 'spawnInTurns'),
  shoal('under a change filter', 'spawnTracked'),
  shoal('under an observer', 'spawnObserved'),
  shoal('with a shared value', 'spawnShared'),
]

/** The cases of core and kernels. */
export const ecsCases = [
  ...core,
  {
    id: 'spawn-kinds',
    title: 'Spawn and destroy 1,000, where they differ or are watched',
    entrants: [shoal('one kind', 'spawn'), ...otherSpawns],
    goals: otherSpawns.map(({ name }) => costOver(name, 'Shoal one kind')),
  },
  {
    id: 'memory',
    title: 'Memory for each of 1,000,000 entities with four `f32` fields',
    unit: 'bytes',
    once: true,
    entrants: ['shoal', ...Object.values(PEERS)].map((library, index) => ({
      name: ['Shoal', ...ALL][index],
      library: 'memory',
      entry: 'perEntity',
      options: { library },
    })),
    goals: [within('Shoal', 'bytes', 48)],
  },
  {
    id: 'changed',
    title: 'A query over 1,000,000 entities of which 100 were changed by `set`',
    unit: 'µs',
    entrants: [shoal('changed', 'changed'), shoal('full pass', 'fullPass')],
    goals: [costOver('Shoal changed', 'Shoal full pass', 0.02)],
  },
  {
    id: 'no-codegen',
    title: 'Shoal where `new Function` is forbidden',
    entrants: withAndWithout.flatMap((entrant) => [entrant, plain(entrant)]),
    goals: withAndWithout.map((entrant) => costOver(plain(entrant).name, entrant.name)),
  },
  {
    id: 'scale',
    title: 'Move, by the number of entities and tables',
    once: true,
    entrants: [
      ...[1e4, 1e5, 1e6, 1e7].flatMap((count) => scaled(count.toLocaleString('en-US'), { count })),
      ...scaled('100,000 in 1,000 tables', { count: 1e5, tables: 1000 }),
    ],
  },
  // The targets are set for Node; a page's figures are reported beside them.
  ...core.map((each) => ({
    ...each,
    id: `chromium-${each.id}`,
    host: 'chromium',
    once: true,
    goals: each.goals.map((goal) => (medians) => ({ ...goal(medians), target: undefined })),
  })),
]
