import { fileURLToPath } from 'node:url'
import { afterAll, expect, test } from 'vitest'
import { launchChromium, openPage } from '../../../test/chromium.ts'
import { serveBuild, serveSource } from '../../../test/serve.ts'

const root = fileURLToPath(new URL('page', import.meta.url))
const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' }
const policy = (text) => ({ ...ISOLATED, 'Content-Security-Policy': text })

const browser = await launchChromium()
afterAll(() => browser.close())

test.for([
  ['an isolated page from the dev server', 'threads', serveSource, ISOLATED],
  ['an isolated production build', 'threads', serveBuild, ISOLATED],
  ['a page without isolation headers', 'simd', serveBuild, {}],
  [
    'a policy that allows what kernels need',
    'threads',
    serveBuild,
    policy("script-src 'self' 'wasm-unsafe-eval'; worker-src blob:"),
  ],
  ['a policy that blocks workers', 'simd', serveBuild, policy("worker-src 'none'"), /worker/],
  ['a policy that blocks WebAssembly', 'js', serveBuild, policy("script-src 'self'")],
])('%s gives the mode %s, and every row is done once', async ([, mode, serve, headers, report]) => {
  const server = await serve(root, { server: { headers }, preview: { headers } })
  try {
    const { page, errors } = await openPage(browser, server.url)
    await page.waitForFunction(() => globalThis.run !== undefined)
    expect(await page.evaluate(() => globalThis.run())).toEqual({ mode, done: 50_001, same: true })
    // The browser itself logs a worker that it has blocked.
    expect(errors.filter((error) => !report?.test(error))).toEqual([])
    await page.close()
  } finally {
    await server.close()
  }
})
