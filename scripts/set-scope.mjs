// `npm run set-scope @yours` renames the packages wherever they are named: manifests, code, docs and the lockfile.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { checkout, filesOf, packagesOf } from './workspace.mjs'

const [scope, root = checkout] = process.argv.slice(2)
if (!/^@[a-z0-9][a-z0-9_-]*$/.test(scope ?? '')) {
  console.error(
    `Name a scope in lower case, such as @my-studio${scope ? `, not "${scope}"` : ''}. Nothing was changed.`,
  )
  process.exit(1)
}

const old = packagesOf(root)[0].manifest.name.split('/')[0]
// Other packages of the same scope keep their names.
const named = new RegExp(`${old}(?![\\w-]|/(?!ecs-)\\w)`, 'g')
let changed = 0
for (const path of filesOf(root).map((file) => join(root, file))) {
  const bytes = readFileSync(path)
  if (bytes.includes(0)) continue
  const text = bytes.toString('latin1')
  const renamed = text.replace(named, scope)
  if (renamed === text) continue
  writeFileSync(path, renamed, 'latin1')
  changed++
}
console.log(`Renamed ${old} to ${scope} in ${changed} files.`)
