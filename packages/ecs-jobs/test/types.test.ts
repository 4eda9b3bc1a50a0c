import { fileURLToPath } from 'node:url'
import ts from 'typescript'
import { expect, test } from 'vitest'

const PROGRAM = `
import { bool, component, enumOf, f32, mut, optional, tag, World } from '@shoaljs/ecs-core'
import { kernel, list } from '@shoaljs/ecs-jobs'
const Position = component('Position', { x: f32 })
const Velocity = component('Velocity', { x: f32 })
const query = new World().query(mut(Position), tag('Enemy'), Velocity)
const move = kernel(query, { dt: f32, side: enumOf('a', 'b'), spots: list({ on: bool }) }, (pos, vel, { dt, spots }) => {
  for (const spot of spots) if (spot.on) pos.x += vel.x * dt
  // @ts-expect-error
  vel.x = 1
  // @ts-expect-error
  pos.y = 1
})
move({ dt: 1, side: 'a', spots: [{ on: true }] })
// @ts-expect-error
move({ dt: 1, side: 'c', spots: [] })
// @ts-expect-error
move({ side: 'a', spots: [] })
const plain = kernel(new World().query(optional(Position)), (maybe) => void maybe?.x)
plain()
const empty = kernel(query, {}, (pos) => void pos.x++)
empty({})
`

test('parameters and arguments are inferred, misuse does not compile, and hovers are short', () => {
  const path = (name) => fileURLToPath(new URL(name, import.meta.url))
  const { config } = ts.readConfigFile(path('../../../tsconfig.json'), ts.sys.readFile)
  const { options } = ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, path('../../..'))
  const host = ts.createCompilerHost(options)
  const name = path('typed-program.ts').replaceAll('\\', '/')
  host.readFile = (file) => (file === name ? PROGRAM : ts.sys.readFile(file))
  const program = ts.createProgram([name], options, host)
  const source = program.getSourceFile(name)
  const problems = program.getSemanticDiagnostics(source)
  expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([])

  const checker = program.getTypeChecker()
  const hovers = {}
  const visit = (node) => {
    if (ts.isIdentifier(node)) hovers[node.text] = checker.typeToString(checker.getTypeAtLocation(node))
    ts.forEachChild(node, visit)
  }
  visit(source)
  expect(hovers).toMatchObject({
    move: 'Kernel<{ readonly dt: number; readonly side: "a" | "b"; readonly spots: readonly { readonly on: boolean; }[]; }>',
    plain: 'Kernel<void>',
    pos: '{ x: number; }',
    maybe: '{ readonly x: number; } | undefined',
  })
})
