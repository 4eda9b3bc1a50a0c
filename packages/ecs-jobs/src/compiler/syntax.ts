import { type AnyNode, type Function as FunctionNode, type Pattern, parse } from 'acorn'
import { Refusal } from './refusal.ts'

/** A function's syntax tree, and the text that its positions refer to. */
export interface Source {
  readonly text: string
  readonly tree: FunctionNode
}

function parseExpression(text: string): AnyNode | undefined {
  try {
    const [statement] = parse(text, { ecmaVersion: 'latest', allowImportExportEverywhere: true }).body
    return statement.type === 'ExpressionStatement' ? statement.expression : undefined
  } catch {
    return undefined
  }
}

/** Parses what `toString()` gives for an arrow function, a function or a method. */
export function parseFunction(source: string): Source {
  for (const text of [`(${source})`, `({${source}})`]) {
    let tree = parseExpression(text)
    if (tree?.type === 'ObjectExpression' && tree.properties[0]?.type === 'Property') tree = tree.properties[0].value
    if (tree?.type === 'ArrowFunctionExpression' || tree?.type === 'FunctionExpression') return { text, tree }
  }
  throw new Refusal('has no readable source', 'Pass the function itself, not a class or a bound or built-in function.')
}

/** A node and all the nodes inside it. */
export function* nodesIn(node: AnyNode): Generator<AnyNode> {
  yield node
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type === 'string') yield* nodesIn(child)
  }
}

/** The names that a pattern binds. */
export function namesIn(pattern: Pattern): string[] {
  switch (pattern.type) {
    case 'Identifier':
      return [pattern.name]
    case 'AssignmentPattern':
      return namesIn(pattern.left)
    case 'ArrayPattern':
      return pattern.elements.flatMap((element) => (element ? namesIn(element) : []))
    case 'ObjectPattern':
      return pattern.properties.flatMap((entry) => namesIn(entry.type === 'Property' ? entry.value : entry))
    case 'RestElement':
      return namesIn(pattern.argument)
    default:
      return []
  }
}

/** What is assigned anywhere inside a node. */
export function assignedIn(node: AnyNode): AnyNode[] {
  return [...nodesIn(node)].flatMap((inner): AnyNode[] => {
    if (inner.type === 'UpdateExpression') return [inner.argument]
    return inner.type === 'AssignmentExpression' ? [inner.left] : []
  })
}
