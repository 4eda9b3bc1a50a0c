import { fileURLToPath } from 'node:url'
import ts from 'typescript'
import { expect, test } from 'vitest'

const pathOf = (name: string) => fileURLToPath(new URL(name, import.meta.url))

const { config } = ts.readConfigFile(pathOf('../../../tsconfig.json'), ts.sys.readFile)
const { options } = ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, pathOf('../../..'))
const program = ts.createProgram([pathOf('types/program.ts')], { ...options, lib: ['lib.es2023.d.ts'], types: [] })
const checker = program.getTypeChecker()
const sourceOf = (name: string) => program.getSourceFile(pathOf(name)) as ts.SourceFile
const exportsOf = (name: string) => checker.getExportsOfModule(checker.getSymbolAtLocation(sourceOf(name)) as ts.Symbol)

test('the compiler infers the arguments of callbacks, and refuses each marked misuse', () => {
  const source = sourceOf('types/program.ts')
  const problems = ts.getPreEmitDiagnostics(program, source).map(({ start = 0, messageText }) => {
    return `line ${source.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`
  })
  expect(source.text).toContain('@ts-expect-error')
  expect(problems).toEqual([])
})

test('definitions and queries read in a hover as they were written', () => {
  const hovers = exportsOf('types/program.ts').find(({ name }) => name === 'hovers') as ts.Symbol
  const members = checker.getTypeOfSymbol(hovers).getProperties()
  expect(members.map((member) => checker.typeToString(checker.getTypeOfSymbol(member)))).toEqual([
    'Component<{ x: f32; age: i32; mood: enumOf<"calm" | "cross">; }>',
    'Query<[Mut<Component<{ x: f32; y: f32; }>>, Tag, Optional<Component<{ points: i32; }>, false>]>',
  ])
})

test('no value is exported as a type only, since the bundled declarations would offer it as a value', () => {
  const typeOnly = exportsOf('../src/index.ts').filter((symbol) =>
    symbol.declarations?.some(ts.isTypeOnlyExportDeclaration),
  )
  expect(typeOnly.length).toBeGreaterThan(0)
  const values = typeOnly.filter((symbol) => checker.getAliasedSymbol(symbol).flags & ts.SymbolFlags.Value)
  expect(values.map(({ name }) => name)).toEqual([])
})
