// Makes a page of whatever the manual links to in the repository, so that a link which works there works on the site.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, extname, join, relative } from 'node:path'
import { DocumentReflection, MinimalSourceFile, normalizePath } from 'typedoc'
import { INDEX, splitAtHeadings } from './manual.mjs'

/** Source files are shown as pages. Other files, such as pictures, are copied. */
const LANGUAGES = {
  '.ts': 'ts',
  '.mjs': 'js',
  '.js': 'js',
  '.json': 'json',
  '.yaml': 'yaml',
  '.css': 'css',
  '': 'text',
}

const kindOf = (file) => statSync(file, { throwIfNoEntry: false })

/** Adds the pages at `paths`, and all that they lead to. Gives each document by its path from the root. */
export function addDocuments(converter, project, root, paths) {
  const documents = new Map()

  function add(file) {
    const path = normalizePath(relative(root, file))
    if (path === INDEX) return project
    if (documents.has(path)) return documents.get(path)
    if (!kindOf(file)) return undefined
    const readme = kindOf(file).isDirectory() && add(join(file, 'README.md'))
    const markdown = readme ? undefined : markdownOf(file, path)
    const document = markdown ? createDocument(file, markdown) : readme
    if (markdown) documents.set(path, document)
    if (document) project.files.registerReflectionPath(normalizePath(file), document)
    return document
  }

  function createDocument(file, markdown) {
    const { content } = converter.parseRawComment(new MinimalSourceFile(markdown, normalizePath(file)), project.files)
    const title = splitAtHeadings(markdown)[0]?.heading ?? basename(file)
    const document = new DocumentReflection(title, project, content, {})
    project.addChild(document)
    project.registerReflection(document, undefined, undefined)
    return document
  }

  for (const path of paths) add(join(root, path))
  for (let before = -1; before !== documents.size; ) {
    before = documents.size
    for (const file of project.files.getMediaPaths()) add(file)
  }
  return documents
}

function markdownOf(file, path) {
  if (kindOf(file).isDirectory()) {
    const names = readdirSync(file).filter((name) => !/^(\.|node_modules$|dist$)/.test(name))
    return `# \`${path}/\`\n\nThis folder of the repository holds:\n\n${names.map((name) => `- \`${name}\`\n`).join('')}`
  }
  if (extname(file) === '.md') return readFileSync(file, 'utf8')
  const language = LANGUAGES[extname(file)]
  const fence = '`'.repeat(8)
  return language && `# \`${path}\`\n\n${fence}${language}\n${readFileSync(file, 'utf8').trimEnd()}\n${fence}\n`
}
