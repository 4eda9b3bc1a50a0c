import { join } from 'node:path'
import { build } from 'vite'
import { examplesIn, readmeOf } from './manual.mjs'

/** The manual's own programs, by the page that teaches them. */
const TAUGHT = {
  'docs/getting-started.md': 'docs/snippets/start',
  'docs/tutorial.md': 'docs/snippets/tutorial',
  'docs/other-renderers.md': 'docs/snippets/canvas',
}

/** What differs when an example is served as plain files. */
const ON_A_STATIC_HOST = {
  arena: {
    query: '?solo',
    note: 'Here you play alone, against a server inside the page. For several players, run it as below.',
  },
  'topdown-shooter': { note: 'Needs a keyboard. Without isolation headers, the horde runs on one thread.' },
}

/** The programs that run on the site: the `page` about each, its `folder`, where it is built `to`, and its `url`. */
export function findGames(root, sections) {
  const taught = sections.flatMap(({ pages }) => pages).filter(({ path }) => path in TAUGHT)
  const games = [
    ...examplesIn(root).map((name) => ({ page: readmeOf(name), folder: `examples/${name}`, example: name })),
    ...taught.map(({ path }) => ({ page: path, folder: TAUGHT[path] })),
  ]
  return games.map((game) => {
    const { query = '', note } = ON_A_STATIC_HOST[game.example] ?? {}
    const to = `play/${game.folder.split('/').at(-1)}`
    return { ...game, to, url: `${to}/index.html${query}`, note }
  })
}

/** Makes a production build of one of them. */
export async function buildGame(root, out, { folder, to }) {
  await build({
    root: join(root, folder),
    base: './',
    logLevel: 'error',
    resolve: { tsconfigPaths: true },
    build: { outDir: join(out, to), emptyOutDir: true, reportCompressedSize: false },
  })
}
