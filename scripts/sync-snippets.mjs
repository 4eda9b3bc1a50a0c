// Copies snippets into the pages that show them: `node scripts/sync-snippets.mjs [PAGE...]`, by default into all.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { withSnippets } from './snippets.mjs'
import { checkout, filesOf } from './workspace.mjs'

const named = process.argv.slice(2)
const everyPage = () => filesOf(checkout).flatMap((file) => (file.endsWith('.md') ? [join(checkout, file)] : []))
for (const page of named.length ? named : everyPage()) writeFileSync(page, withSnippets(readFileSync(page, 'utf8')))
