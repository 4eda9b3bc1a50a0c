import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { checkout, filesOf, packagesOf, readManifest } from '../scripts/workspace.mjs'
import { manifestOf, runScript, writeFiles } from './scratch.ts'

const packages = packagesOf()
const contentsOf = (root: string) =>
  Object.fromEntries(filesOf(root).map((file) => [file, readFileSync(join(root, file))]))

describe('the root package', () => {
  const root = readManifest(checkout)

  test('exports every entry point of every package', () => {
    const expected = packages
      .flatMap(({ entries }) => entries)
      .map(({ subpath }) => [`./${subpath}`, { types: `./dist/${subpath}.d.ts`, default: `./dist/${subpath}.js` }])
    expect(root.exports).toEqual({ ...Object.fromEntries(expected), './package.json': './package.json' })
  })

  test('has the version and the dependencies of the packages', () => {
    expect(root.dependencies).toEqual(Object.assign({}, ...packages.map(({ manifest }) => manifest.dependencies)))
    for (const { manifest } of packages) expect(manifest.version).toBe(root.version)
  })
})

test('the lockfile names no registry', () => {
  expect(readFileSync(join(checkout, 'pnpm-lock.yaml'), 'utf8')).not.toMatch(/^(?!\s*deprecated:).*:\/\//m)
})

test('versioning gives the root the version of the packages, and has them ask for a core as new as they are', () => {
  const peerDependencies = { '@x/ecs-core': '>=0.1.0 <1.0.0', 'pixi.js': '^8.0.0' }
  const root = writeFiles({
    'package.json': '{ "version": "0.1.0" }',
    'packages/ecs-core/package.json': manifestOf('@x/ecs-core', [], { version: '0.2.1' }),
    'packages/ecs-jobs/package.json': manifestOf('@x/ecs-jobs', [], { version: '0.2.1', peerDependencies }),
  })
  expect(runScript('version.mjs', root).status).toBe(0)
  expect(readManifest(root).version).toBe('0.2.1')
  expect(packagesOf(root)[1].manifest.peerDependencies).toEqual({
    '@x/ecs-core': '>=0.2.1 <1.0.0',
    'pixi.js': '^8.0.0',
  })
})

describe('setting the scope', () => {
  const old = packages[0].manifest.name.split('/')[0]
  const fresh = `${old}-fork`

  test('leaves the old one nowhere in a copy of the checkout, and can be undone byte for byte', () => {
    const before = contentsOf(checkout)
    const root = writeFiles(before)
    expect(runScript('set-scope.mjs', fresh, root).status).toBe(0)
    const holdsOld = ([, bytes]) => bytes.toString().replaceAll(fresh, '').includes(old)
    expect(
      Object.entries(contentsOf(root))
        .filter(holdsOld)
        .map(([file]) => file),
    ).toEqual([])
    expect(packagesOf(root).map(({ manifest }) => manifest.name)).toEqual(packages.map(({ id }) => `${fresh}/${id}`))

    runScript('set-scope.mjs', old, root)
    const after = contentsOf(root)
    expect(Object.keys(before).filter((file) => !before[file].equals(after[file]))).toEqual([])
  })

  test('leaves other packages of the same scope alone', () => {
    const manifest = (name: string) => manifestOf(name, [], { dependencies: { '@x/tools': '1', '@xy/ecs-core': '1' } })
    const root = writeFiles({ 'packages/ecs-core/package.json': manifest('@x/ecs-core') })
    runScript('set-scope.mjs', '@z', root)
    expect(contentsOf(root)['packages/ecs-core/package.json'].toString()).toBe(manifest('@z/ecs-core'))
  })

  test.each(['', 'studio', '@Studio', '@my studio', '@a/b', '@$&'])('refuses "%s" and changes nothing', (scope) => {
    const root = writeFiles({ 'packages/ecs-core/package.json': manifestOf('@x/ecs-core') })
    expect(runScript('set-scope.mjs', scope, root)).toEqual({
      status: 1,
      stderr: expect.stringContaining('@my-studio'),
    })
    expect(packagesOf(root)[0].manifest.name).toBe('@x/ecs-core')
  })
})
