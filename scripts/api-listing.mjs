// `node scripts/api-listing.mjs [--check] [CHECKOUT]` lists the public types of each entry point under api/, from the
// built declarations, or compares them with that listing. Comments are left out, so only a change of types shows.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import ts from 'typescript'
import { checkout, packagesOf } from './workspace.mjs'

const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true })
const root = positionals[0] ?? checkout
const folder = join(root, 'api')
const packages = packagesOf(root)

const program = ts.createProgram(
  packages.flatMap(({ entries }) => entries.map(({ types }) => types)),
  { module: ts.ModuleKind.NodeNext, noLib: true, types: [] },
)
const checker = program.getTypeChecker()
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed })

const original = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
const statementOf = (node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node)
const byName = ([a], [b]) => (a.toLowerCase() + a < b.toLowerCase() + b ? -1 : 1)

/** The name and symbol of each export of an entry point. */
function exportsOf({ types }) {
  const file = program.getSourceFile(types)
  if (!file) throw new Error(`${types} is missing. Run npm run build first.`)
  return checker.getExportsOfModule(checker.getSymbolAtLocation(file)).map((symbol) => {
    const typeOnly = symbol.declarations.some(ts.isTypeOnlyExportDeclaration)
    return [symbol.name, original(symbol), typeOnly]
  })
}

/** Adds to `found` the top-level declarations under `dist` that a node names, directly or through one another. */
function collect(node, dist, exported, found) {
  const named = ts.isIdentifier(node) && checker.getSymbolAtLocation(node)
  const symbol = named && original(named)
  const file = symbol?.declarations?.[0] && statementOf(symbol.declarations[0]).parent
  if (file && ts.isSourceFile(file) && resolve(file.fileName).startsWith(dist)) {
    if (!exported.has(symbol) && !found.has(symbol)) {
      found.add(symbol)
      for (const declaration of symbol.declarations) collect(declaration, dist, exported, found)
    }
  }
  node.forEachChild((child) => void collect(child, dist, exported, found))
}

function keepTuplesOnOneLine(node) {
  if (ts.isTupleTypeNode(node)) ts.setEmitFlags(node, ts.EmitFlags.SingleLine)
  node.forEachChild(keepTuplesOnOneLine)
}

/** What bundling happens to add: modifiers, endings such as `$1`, and prefixes such as `_scope_ecs_core.`. */
const INCIDENTAL = /^(export )?(declare )?|(?<=\w)\$\d+\b|\b_\w+_ecs_\w+\./g

function print(symbol) {
  const texts = symbol.declarations.map((node) => {
    keepTuplesOnOneLine(node)
    const text = printer.printNode(ts.EmitHint.Unspecified, statementOf(node), node.getSourceFile())
    return text.replace(INCIDENTAL, '')
  })
  return texts.join('\n').replace(/^ +/gm, (indent) => indent.slice(indent.length / 2))
}

function printExport([name, symbol, typeOnly]) {
  const notes = []
  if (symbol.name.replace(/\$\d+$/, '') !== name) notes.push(`// Exported as ${name}.\n`)
  if (typeOnly && symbol.flags & ts.SymbolFlags.Value) notes.push('// Exported as a type only.\n')
  return notes.join('') + print(symbol)
}

const fence = (texts) => `\`\`\`ts\n${texts.join('\n\n')}\n\`\`\`\n`

function listingOf(entry, { folder: home, entries }) {
  const exported = new Set(entries.flatMap(exportsOf).map(([, symbol]) => symbol))
  const exports = exportsOf(entry).sort(byName)
  const found = new Set()
  for (const node of exports.flatMap(([, symbol]) => symbol.declarations)) {
    collect(node, resolve(home, 'dist'), exported, found)
  }
  const unnamed = Array.from(found, (symbol) => [symbol.name, print(symbol)]).sort(byName)
  return [
    `# ${entry.specifier}\n`,
    'Written by `npm run api`.\n',
    fence(exports.map(printExport)),
    ...(found.size ? ['## Used above, but not exported\n', fence(unnamed.map(([, text]) => text))] : []),
  ].join('\n')
}

const listings = new Map(
  packages.flatMap((each) =>
    each.entries.map((entry) => [`${entry.subpath.replaceAll('/', '-')}.md`, listingOf(entry, each)]),
  ),
)

/** The lines of one text that the other lacks. */
function missing(text, other, sign) {
  const left = other.split('\n')
  const isMatched = (line) => left.includes(line) && left.splice(left.indexOf(line), 1)
  return text.split('\n').flatMap((line) => (line && !isMatched(line) ? [`  ${sign} ${line}`] : []))
}

mkdirSync(folder, { recursive: true })
for (const name of new Set([...listings.keys(), ...readdirSync(folder)])) {
  const path = join(folder, name)
  const [listed, built] = [existsSync(path) ? readFileSync(path, 'utf8') : '', listings.get(name) ?? '']
  if (listed === built) continue
  if (values.check) {
    console.error([`api/${name} differs:`, ...missing(listed, built, '-'), ...missing(built, listed, '+')].join('\n'))
    process.exitCode = 1
  } else if (built) writeFileSync(path, built)
  else rmSync(path)
}
if (process.exitCode)
  console.error('The public types have changed. If that is meant, run npm run api and add a changeset.')
else console.log(`api/ lists the public types of ${listings.size} entry points.`)
