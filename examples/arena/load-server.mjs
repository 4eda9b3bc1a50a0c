import { fileURLToPath } from 'node:url'
import { runnerImport } from 'vite'

/** Loads src/server.ts through Vite, as Node 20 cannot run TypeScript by itself. */
export async function loadServer() {
  const { module } = await runnerImport('/src/server.ts', {
    root: fileURLToPath(new URL('.', import.meta.url)),
    resolve: { tsconfigPaths: true, noExternal: [/^@shoaljs\//] },
  })
  return module
}
