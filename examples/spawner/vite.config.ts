import { defineConfig } from 'vite'

export default defineConfig({
  base: './',
  resolve: { tsconfigPaths: true },
  // Or a scene file that is half written may be sent, and the rest of the write passed over.
  server: { watch: { awaitWriteFinish: { stabilityThreshold: 100 } } },
})
