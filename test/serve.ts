import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build, createServer, preview } from 'vite'

const loopback = { host: '127.0.0.1', port: 0 }

function served(server, folder) {
  return {
    url: `http://127.0.0.1:${server.httpServer.address().port}/`,
    async close() {
      await server.close()
      rmSync(folder, { recursive: true, force: true })
    },
  }
}

function settings(root, config) {
  return { root, logLevel: 'error', resolve: { tsconfigPaths: true }, ...config }
}

/** Serves a folder with Vite's dev server on a free port. */
export async function serveSource(root, config = {}) {
  const cacheDir = mkdtempSync(join(tmpdir(), 'shoal-vite-'))
  const server = await createServer({ ...settings(root, config), cacheDir, server: { ...loopback, ...config.server } })
  await server.listen()
  return served(server, cacheDir)
}

/** Makes a production build of a folder and serves it on a free port. */
export async function serveBuild(root, config = {}) {
  const outDir = mkdtempSync(join(tmpdir(), 'shoal-build-'))
  const options = { ...settings(root, config), build: { outDir, emptyOutDir: true, ...config.build } }
  await build(options)
  return served(await preview({ ...options, preview: { ...loopback, ...config.preview } }), outDir)
}
