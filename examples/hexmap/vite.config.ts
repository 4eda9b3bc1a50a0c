import { defineConfig } from 'vite'

export default defineConfig({
  base: './',
  resolve: { tsconfigPaths: true },
})
