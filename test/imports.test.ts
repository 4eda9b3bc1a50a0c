import { expect, test } from 'vitest'
import { manifestOf, runScript, writeFiles } from './scratch.ts'

const core = 'packages/ecs-core/src'
const sound = {
  'packages/ecs-core/package.json': manifestOf('@x/ecs-core', ['save']),
  'packages/ecs-jobs/package.json': manifestOf('@x/ecs-jobs', [], { peerDependencies: { '@x/ecs-core': '*' } }),
  [`${core}/index.ts`]: "export * from './world/world.ts'",
  [`${core}/schema/field.ts`]: "// import '../world/world.ts'\nexport const hint = \"import '@x/ecs-jobs'\"",
  [`${core}/storage/table.ts`]: "import '../schema/field.ts'",
  [`${core}/world/world.ts`]: "import '../storage/table.ts'\nimport '../schema/field.ts'",
  [`${core}/save/index.ts`]: "import '../world/world.ts'",
  'packages/ecs-core/test/table.test.ts': "import 'vitest'\nimport '../src/storage/table.ts'",
  'packages/ecs-jobs/src/index.ts': "import '@x/ecs-core/save'\nimport 'node:os'",
  'examples/game/src/main.ts': "import '@x/ecs-core'\nimport '@x/ecs-jobs'",
}

const check = (files = {}) => runScript('check-imports.mjs', writeFiles({ ...sound, ...files }))

function expectFaults(files: Record<string, string>, faults: string[]) {
  const { status, stderr } = check(files)
  expect(stderr.trimEnd().split('\n').sort()).toEqual(faults.toSorted().map((fault) => expect.stringContaining(fault)))
  expect(status).toBe(1)
}

test('code that keeps to the rules passes, whatever its comments and strings say', () => {
  expect(check()).toEqual({ status: 0, stderr: '' })
})

test('a cycle fails, however its imports are written', () => {
  const ways = [
    "import './a.ts'",
    "import type { A } from './a.ts'",
    "export type { A } from './a.js'",
    "export * as a from './a'",
    "type A = import('./a.ts').A",
    "await import('./a.ts')",
  ]
  const files = ways.flatMap((way, index) => [
    [`examples/${index}/a.ts`, "import './b.ts'"],
    [`examples/${index}/b.ts`, "import './c.ts'"],
    [`examples/${index}/c.ts`, way],
  ])
  const cycleOf = (index: number) => ['a', 'b', 'c', 'a'].map((name) => `examples/${index}/${name}.ts`).join(' -> ')
  expectFaults(
    Object.fromEntries(files),
    ways.map((_, index) => `Import cycle: ${cycleOf(index)}`),
  )
})

test('two packages that depend on each other fail', () => {
  const manifest = manifestOf('@x/ecs-core', ['save'], { dependencies: { '@x/ecs-jobs': '*' } })
  expectFaults({ 'packages/ecs-core/package.json': manifest }, ['@x/ecs-core -> @x/ecs-jobs -> @x/ecs-core'])
})

test("an import of another package's internals fails, from a package, a test, an example or a snippet", () => {
  expectFaults(
    {
      'packages/ecs-jobs/src/a.ts': "\nimport type { T } from '../../ecs-core/src/storage/table.ts'",
      'packages/ecs-jobs/test/a.test.ts': "import '../../ecs-core/src/index.ts'",
      'examples/game/src/a.ts': "import '@x/ecs-core/storage'",
      'docs/snippets/a.ts': "import '../../packages/ecs-jobs/src/index.ts'",
    },
    [
      "packages/ecs-jobs/src/a.ts:2: '../../ecs-core/src/storage/table.ts' is inside @x/ecs-core",
      "packages/ecs-jobs/test/a.test.ts:1: '../../ecs-core/src/index.ts' is inside @x/ecs-core",
      "examples/game/src/a.ts:1: '@x/ecs-core/storage' is not an entry point",
      "docs/snippets/a.ts:1: '../../packages/ecs-jobs/src/index.ts' is inside @x/ecs-jobs",
    ],
  )
})

test('shipped code that imports what is not shipped with it fails', () => {
  expectFaults(
    {
      [`${core}/world/a.ts`]: "import 'node:os'",
      'packages/ecs-jobs/src/a.ts': "import 'acorn'\nimport '../test/fixture.ts'",
    },
    [
      `${core}/world/a.ts:1: 'node:os' is not part of core`,
      "packages/ecs-jobs/src/a.ts:1: 'acorn' is not among the package's dependencies",
      "packages/ecs-jobs/src/a.ts:2: '../test/fixture.ts' is outside the package's src folder",
    ],
  )
})

test("an import against the order of core's layers fails, and so does a folder that has no place in it", () => {
  const layers = ['schema', 'storage', 'query', 'commands', 'schedule', 'world', 'save']
  const steps = layers.slice(1).map((later, index) => [layers[index], later])
  const files = steps.map(([from, to]) => [`${core}/${from}/a.ts`, `import type { B } from '../${to}/b.ts'`])
  expectFaults(
    { ...Object.fromEntries(files), [`${core}/query/c.ts`]: "import '../index.ts'", [`${core}/misc/a.ts`]: '' },
    [
      ...steps.map(([from, to]) => `${core}/${from}/a.ts:1: '../${to}/b.ts' is against the order of core's layers`),
      `${core}/query/c.ts:1: '../index.ts' is against the order of core's layers: query comes before world`,
      `${core}/misc/a.ts: is in no layer of core`,
    ],
  )
})
