import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { checkout } from '../scripts/workspace.mjs'

/** Writes files under a folder: by default a new one, which lasts until the test ends. */
export function writeFiles(files: Record<string, string | Uint8Array>, root = newFolder()): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content)
  }
  return root
}

function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'shoal-scripts-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** The text of a package.json with these entry points besides the main one. */
export function manifestOf(name: string, subpaths: string[] = [], rest = {}): string {
  const exports = ['index', ...subpaths].map((file) => [
    file === 'index' ? '.' : `./${file}`,
    { types: `./dist/${file}.d.ts` },
  ])
  return JSON.stringify({ name, type: 'module', exports: Object.fromEntries(exports), ...rest })
}

/** Runs one of the checkout's scripts. */
export function runScript(name: string, ...args: string[]) {
  const { status, stderr } = spawnSync(process.execPath, [join(checkout, 'scripts', name), ...args], {
    encoding: 'utf8',
  })
  return { status, stderr }
}
