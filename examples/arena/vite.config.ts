import { defineConfig, type Plugin, type PreviewServer, type ViteDevServer } from 'vite'
import { loadServer } from './load-server.mjs'

/** Runs the game's server on Vite's own HTTP server, so that one command and one port give both. */
function gameServer(): Plugin {
  async function attach(vite: ViteDevServer | PreviewServer) {
    if (!vite.httpServer) return
    const { startServer } = await loadServer()
    const { stop } = await startServer({ server: vite.httpServer })
    vite.httpServer.once('close', stop)
  }
  return { name: 'arena-server', configureServer: attach, configurePreviewServer: attach }
}

export default defineConfig({
  base: './',
  resolve: { tsconfigPaths: true },
  plugins: [gameServer()],
})
