// Copies snippets into the pages that show them: `node scripts/sync-snippets.mjs PAGE...`
import { readFileSync, writeFileSync } from 'node:fs'
import { withSnippets } from './snippets.mjs'

for (const page of process.argv.slice(2)) writeFileSync(page, withSnippets(readFileSync(page, 'utf8')))
