// A page shows docs/snippets/NAME.ts by a line `<!-- snippet: NAME -->` with a `ts` fence under it.
import { readFileSync } from 'node:fs'

const shown = /^(<!-- snippet: ([\w/-]+) -->\n+```ts\n)[\s\S]*?^```$/gm

/** The page with each snippet's fence holding the current text of its file. */
export function withSnippets(page) {
  return page.replace(shown, (_, head, name) => {
    const source = readFileSync(new URL(`../docs/snippets/${name}.ts`, import.meta.url), 'utf8')
    return `${head}${source}\`\`\``
  })
}
