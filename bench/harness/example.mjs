import { mkdirSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

/** Imports the simulation of an example, compiled from TypeScript, on top of the built packages. */
export async function importSimulation(name) {
  const example = new URL(`../../examples/${name}/`, import.meta.url)
  const folder = new URL('../node_modules/.cache/', import.meta.url)
  const output = new URL(`${name}.mjs`, folder)
  mkdirSync(folder, { recursive: true })
  await build({
    entryPoints: [fileURLToPath(new URL('src/simulation/index.ts', example))],
    outfile: fileURLToPath(output),
    bundle: true,
    format: 'esm',
    packages: 'external',
    tsconfigRaw: '{}',
  })
  return import(output)
}
