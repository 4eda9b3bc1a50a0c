import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { manifestOf, runScript, writeFiles } from './scratch.ts'

const types = 'packages/ecs-core/dist/index.d.ts'
const declarations = `
interface Options { seed?: number }
interface Unused {}
/** Makes one. */
declare function make(options: Options): Thing;
declare class Thing { size: number }
export { make, type Thing }
`

function listed() {
  const root = writeFiles({ 'packages/ecs-core/package.json': manifestOf('@x/ecs-core'), [types]: declarations })
  expect(runScript('api-listing.mjs', root)).toEqual({ status: 0, stderr: '' })
  return root
}

test('the listing has the exports and the types that they use, and holds while only comments change', () => {
  const root = listed()
  const listing = readFileSync(join(root, 'api/core.md'), 'utf8')
  expect(listing).toContain('function make(options: Options): Thing;\n\n// Exported as a type only.\nclass Thing {')
  expect(listing).toContain('## Used above, but not exported\n\n```ts\ninterface Options {\n  seed?: number;\n}\n```')
  writeFiles({ [types]: declarations.replace('Makes one', 'Builds one') }, root)
  expect(runScript('api-listing.mjs', '--check', root)).toEqual({ status: 0, stderr: '' })
})

test.each([
  ['a changed member', 'size: number', 'size: string', '  -   size: number;\n  +   size: string;'],
  ['a change in a type that is not exported', 'seed?:', 'seed:', '  -   seed?: number;\n  +   seed: number;'],
  ['a removed export', '{ make, ', '{ ', '  - function make(options: Options): Thing;'],
  ['a renamed export', '{ make, ', '{ make as create, ', '  + // Exported as create.'],
])('%s fails the comparison, which shows it', (_, before, after, shown) => {
  const root = listed()
  writeFiles({ [types]: declarations.replace(before, after) }, root)
  expect(runScript('api-listing.mjs', '--check', root)).toEqual({ status: 1, stderr: expect.stringContaining(shown) })
})

test('the listing of an entry point that is gone fails the comparison, until the update removes it', () => {
  const root = writeFiles({ 'api/gone.md': '# @x/ecs-gone' }, listed())
  expect(runScript('api-listing.mjs', '--check', root).stderr).toContain('api/gone.md differs')
  runScript('api-listing.mjs', root)
  expect(runScript('api-listing.mjs', '--check', root).status).toBe(0)
})
