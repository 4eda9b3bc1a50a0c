import { fileURLToPath } from 'node:url'
import ts from 'typescript'
import { expect, test } from 'vitest'

const pathOf = (name: string) => fileURLToPath(new URL(name, import.meta.url))

test('the compiler infers the arguments of callbacks, and refuses each marked misuse', () => {
  const { config } = ts.readConfigFile(pathOf('../../../tsconfig.json'), ts.sys.readFile)
  const { options } = ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, pathOf('../../..'))
  const file = pathOf('types/program.ts')
  const program = ts.createProgram([file], { ...options, lib: ['lib.es2023.d.ts'], types: [] })
  const source = program.getSourceFile(file) as ts.SourceFile
  const problems = ts.getPreEmitDiagnostics(program, source).map(({ start = 0, messageText }) => {
    return `line ${source.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`
  })
  expect(source.text).toContain('@ts-expect-error')
  expect(problems).toEqual([])
})
