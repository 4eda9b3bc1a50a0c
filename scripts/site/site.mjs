// Builds the documentation site: the manual and the reference through typedoc, and the games through Vite.
import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Application, Converter, Logger, LogLevel, normalizePath, TSConfigReader } from 'typedoc'
import { packagesOf, readManifest } from '../workspace.mjs'
import { brokenLinks } from './broken-links.mjs'
import { collectInitializers } from './definitions.mjs'
import { addDocuments } from './documents.mjs'
import { buildGame, findGames } from './games.mjs'
import { INDEX, readManual } from './manual.mjs'
import { routerFor } from './router.mjs'
import { tuneSearch } from './search.mjs'
import { extendMarkdown, themeFor } from './theme.mjs'

const beside = (name) => fileURLToPath(new URL(name, import.meta.url))

const TYPEDOC_OPTIONS = {
  name: 'Shoal',
  theme: 'shoal',
  router: 'shoal',
  customCss: beside('style.css'),
  favicon: beside('logo.svg'),
  markdownItLoader: extendMarkdown,
  lightHighlightTheme: 'github-light-default',
  darkHighlightTheme: 'github-dark-default',
  alwaysCreateEntryPointModule: true,
  sortEntryPoints: false,
  groupOrder: 'Classes Functions Variables Constructors Properties Accessors Methods *'.split(' '),
  excludeInternal: true,
  excludeExternals: true,
  includeHierarchySummary: false,
  visibilityFilters: {},
  disableSources: true,
  hideGenerator: true,
  useFirstParagraphOfCommentAsSummary: true,
  searchInComments: true,
  searchInDocuments: true,
  // `npm run check` does that.
  skipErrorChecking: true,
  // Paths are checked in the built pages.
  validation: { notDocumented: true, invalidLink: true, invalidPath: false, notExported: false },
  requiredToBeDocumented: 'Module Variable Function Class Interface TypeAlias Enum Property Method Accessor'.split(' '),
}

/** The members of an inline type, such as `{ x: number }`, are covered by the comment on what has that type. */
const INLINE_MEMBER = /\.__type\..* does not have any documentation/

/** Writes the site of the repository at `root` into `out`, and gives its problems. With any, it is not fit to publish. */
export async function buildSite(root, out) {
  const problems = []
  const report = (problem) => problems.push(problem)
  const sections = readManual(root, report)
  const games = findGames(root, sections)
  const app = await startTypedoc(root, report)

  let documents
  const site = {
    root,
    description: readManifest(root).description,
    sections,
    initializers: collectInitializers(app.converter),
    pages: sections.flatMap(({ pages }) => pages),
    pathOf: (document) => [...documents].find(([, each]) => each === document)[0],
  }
  app.renderer.defineRouter('shoal', routerFor(site))
  app.renderer.defineTheme('shoal', themeFor(site))
  tuneSearch(app, site)

  const project = await app.convert()
  if (!project) return [...problems, 'Typedoc could not read the packages.']
  const paths = site.pages.map(({ path }) => path)
  documents = addDocuments(app.converter, project, root, paths)
  for (const page of site.pages) {
    page.document = documents.get(page.path)
    page.game = games.find((game) => game.page === page.path)
  }
  app.validate(project)
  await app.generateDocs(project, out)
  cpSync(beside('logo.svg'), join(out, 'assets/logo.svg'))

  for (const game of games) {
    await buildGame(root, out, game).catch((error) => report(`${game.folder} does not build: ${error.message}`))
    const picture = join(root, game.folder, 'screenshot.png')
    if (existsSync(picture)) cpSync(picture, join(out, game.to, 'screenshot.png'))
  }
  return [...problems, ...brokenLinks(out)]
}

async function startTypedoc(root, report) {
  const packages = packagesOf(root)
  const names = new Map()
  for (const { specifier, source } of packages.flatMap(({ entries }) => entries)) {
    if (source) names.set(normalizePath(source), specifier)
    else report(`${specifier} is exported, but src/ has no file or folder of that name.`)
  }
  const files = [...names.keys()]

  const app = await Application.bootstrap(
    {
      ...TYPEDOC_OPTIONS,
      entryPoints: files,
      packagesRequiringDocumentation: packages.map(({ manifest }) => manifest.name),
      tsconfig: join(root, 'tsconfig.json'),
      readme: join(root, INDEX),
    },
    [new TSConfigReader()],
  )
  // Only the entry points and what they import need reading.
  app.options.setCompilerOptions(files, app.options.getCompilerOptions(app.logger), [])

  app.logger = new (class extends Logger {
    log(message, level) {
      super.log(message, level)
      if (level >= LogLevel.Warn && !INLINE_MEMBER.test(message)) report(message)
    }
  })()

  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, (context) => {
    for (const module of context.project.children) {
      const { fileName } = context.getSymbolFromReflection(module).declarations[0]
      module.name = names.get(normalizePath(fileName))
    }
  })
  return app
}
