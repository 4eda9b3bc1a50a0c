import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { transform } from 'esbuild'
import { build } from 'vite'

const script = (texts) => `globalThis.kernels = [\n${texts.join(',\n')}\n]`

function kernelsOf(code) {
  const scope = {}
  new Function('globalThis', code)(scope)
  return scope.kernels
}

async function byEsbuild(texts, target) {
  return kernelsOf((await transform(script(texts), { minify: true, target })).code)
}

async function byVite(texts) {
  const root = mkdtempSync(join(tmpdir(), 'shoal-kernels-'))
  try {
    const input = join(root, 'main.js')
    writeFileSync(input, script(texts))
    const options = { write: false, modulePreload: false, rolldownOptions: { input } }
    const { output } = await build({ root, configFile: false, logLevel: 'error', build: options })
    return kernelsOf(output[0].code)
  } finally {
    rmSync(root, { recursive: true })
  }
}

/** The ways in which the text of some functions reaches `kernel()`. Each gives the functions. */
export const FORMS = {
  'as typed': async (texts) => kernelsOf(script(texts)),
  'minified by esbuild': (texts) => byEsbuild(texts, 'esnext'),
  'lowered to ES2017 and minified by esbuild': (texts) => byEsbuild(texts, 'es2017'),
  'from a Vite production build': byVite,
}
