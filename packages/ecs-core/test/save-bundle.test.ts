import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { expect, test } from 'vitest'

async function inputsOf(entry: string): Promise<string> {
  const entryPoints = [fileURLToPath(new URL(`../src/${entry}`, import.meta.url))]
  const { metafile } = await build({ entryPoints, bundle: true, write: false, metafile: true, format: 'esm' })
  return Object.keys(metafile.inputs).join('\n')
}

test('the main entry brings no code for saves or scenes, and saves bring no scene parser', async () => {
  expect(await inputsOf('index.ts')).not.toMatch(/src\/(save|scene)\//)
  const ofSaves = await inputsOf('save/index.ts')
  expect(ofSaves).toContain('src/save/load.ts')
  expect(ofSaves).not.toContain('src/scene/json.ts')
})
