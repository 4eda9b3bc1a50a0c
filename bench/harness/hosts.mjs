// The places where an entry can run. Each run gets a new process.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { build } from 'esbuild'
import { launchChromium } from '../../scripts/chromium.mjs'

const here = fileURLToPath(new URL('.', import.meta.url))
const TIMEOUT_MS = 300_000

async function inNode({ library, entry, options, flags = [] }) {
  const job = JSON.stringify({ library, entry, options })
  const args = ['--expose-gc', ...flags, `${here}child.mjs`, job]
  const env = { ...process.env, NODE_ENV: 'production' }
  const { stdout } = await promisify(execFile)(process.execPath, args, { env, timeout: TIMEOUT_MS })
  return JSON.parse(stdout.trim().split('\n').at(-1))
}

const bundles = new Map()

async function bundleOf(library) {
  if (!bundles.has(library)) {
    const contents = `import * as library from '../libraries/${library}.mjs'
      import { measure } from './measure.mjs'
      globalThis.measure = (entry, options) => measure(library, entry, options)`
    // An empty tsconfig keeps esbuild from following `paths` to the source: the built packages are measured.
    const settings = { bundle: true, format: 'esm', write: false, tsconfigRaw: '{}', external: ['node:*'] }
    const define = { 'process.env.NODE_ENV': '"production"' }
    const { outputFiles } = await build({ stdin: { contents, resolveDir: here }, define, ...settings })
    bundles.set(library, outputFiles[0].text)
  }
  return bundles.get(library)
}

async function inChromium({ library, entry, options, flags = [] }) {
  const script = await bundleOf(library)
  const server = createServer((request, response) => {
    const isScript = request.url === '/entry.js'
    response.writeHead(200, {
      'Content-Type': isScript ? 'text/javascript' : 'text/html',
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
    })
    response.end(isScript ? script : '<!doctype html><body><script type="module" src="/entry.js"></script>')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const browser = await launchChromium(['--enable-precise-memory-info', `--js-flags=--expose-gc ${flags.join(' ')}`])
  try {
    hosts.chromiumVersion = browser.version()
    const page = await browser.newPage()
    await page.goto(`http://127.0.0.1:${server.address().port}/`)
    return await page.evaluate(([entry, options]) => globalThis.measure(entry, options), [entry, options])
  } finally {
    await browser.close()
    server.close()
  }
}

/** Each takes an entrant and gives its samples. */
export const hosts = { node: inNode, chromium: inChromium, chromiumVersion: undefined }
