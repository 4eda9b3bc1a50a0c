import type { AnyNode, ForOfStatement, Function as FunctionNode, SwitchStatement } from 'acorn'
import { bind, bindTo, type Context, evaluate, unsupported } from './expressions.ts'
import { Flow, RETURN, type Target } from './flow.ts'
import { loopOverList, loopOverRange } from './loops.ts'
import { blaming, Refusal } from './refusal.ts'
import { Scope } from './scope.ts'
import { namesIn, nodesIn } from './syntax.ts'
import { areEqual, isTruthy, type Value } from './values.ts'

interface Jumps extends Context {
  /** Where `break` and `continue` land, keyed by the word, or by the word and a label. */
  readonly targets: Readonly<Record<string, Target>>
}

/** Walks a kernel's function, called with `args`, and gives the flow at its end. */
export function walkFunction(node: FunctionNode, args: Value[]): Flow {
  if (node.async || node.generator) {
    throw new Refusal('is async or a generator', 'Use a plain function: a kernel runs to its end for each row.')
  }
  if (node.params.length > args.length) {
    throw new Refusal(
      'is one parameter too many',
      'A kernel gets one component for each term that is not a tag, then its arguments. For the entity, use query.each().',
      node.params[args.length],
    )
  }
  const context: Jumps = { flow: new Flow(), scope: new Scope(), targets: {} }
  for (const name of node.params.flatMap(namesIn)) context.scope.declare(name, 0)
  for (const inner of nodesIn(node.body)) {
    if (inner.type === 'VariableDeclaration' && inner.kind === 'var') context.scope.declareAll(inner, 0)
  }
  for (const [i, parameter] of node.params.entries()) bind(parameter, args[i], context)
  if (node.body.type === 'BlockStatement') walk(node.body, context)
  else evaluate(node.body, context, true)
  context.flow.land(RETURN)
  return context.flow
}

/** A context with a new scope, which has the `let` and `const` declarations among `nodes`. */
function enter(context: Jumps, nodes: (AnyNode | null | undefined)[], targets = {}): Jumps {
  const scope = new Scope(context.scope)
  for (const node of nodes) {
    if (node?.type === 'FunctionDeclaration') throw unsupported(node)
    if (node?.type === 'VariableDeclaration' && node.kind !== 'var') scope.declareAll(node, context.flow.depth)
  }
  return { flow: context.flow, scope, targets: { ...context.targets, ...targets } }
}

function walk(node: AnyNode, context: Jumps, labels: string[] = []): void {
  blaming(node, () => walkNode(node, context, labels))
}

function walkNode(node: AnyNode, context: Jumps, labels: string[]): void {
  const { flow } = context
  switch (node.type) {
    case 'EmptyStatement':
      break
    case 'ExpressionStatement':
      evaluate(node.expression, context, true)
      break
    case 'BlockStatement': {
      const inner = enter(context, node.body)
      for (const statement of node.body) walk(statement, inner)
      break
    }
    case 'VariableDeclaration':
      for (const { id, init } of node.declarations) if (init) bindTo(id, init, context)
      break
    case 'IfStatement':
      flow.branch(
        isTruthy(evaluate(node.test, context)),
        () => walk(node.consequent, context),
        () => walk(node.alternate ?? { ...node, type: 'EmptyStatement' }, context),
      )
      break
    case 'ReturnStatement':
      if (node.argument) evaluate(node.argument, context, true)
      flow.jump(RETURN)
      break
    case 'BreakStatement':
    case 'ContinueStatement': {
      const word = node.type === 'BreakStatement' ? 'break' : 'continue'
      flow.jump(context.targets[node.label ? `${word} ${node.label.name}` : word])
      break
    }
    case 'LabeledStatement': {
      const end = Symbol()
      walk(node.body, enter(context, [], { [`break ${node.label.name}`]: end }), [...labels, node.label.name])
      flow.land(end)
      break
    }
    case 'SwitchStatement':
      walkSwitch(node, context)
      break
    case 'ForStatement':
    case 'WhileStatement':
    case 'ForOfStatement': {
      // In dead code, a minifier may leave the shell of a loop, without its counter, for the sake of a `var` inside.
      if (!flow.reachable) break
      const end = Symbol()
      const next = Symbol()
      const targets = Object.fromEntries(labels.map((label) => [`continue ${label}`, next]))
      const init = node.type === 'ForStatement' ? node.init : undefined
      const inner = enter(context, [init], { ...targets, break: end, continue: next })
      const body = (bodyContext = inner) => {
        walk(node.body, bodyContext)
        flow.land(next)
      }
      if (init?.type === 'VariableDeclaration') walk(init, inner)
      else if (init) evaluate(init, inner, true)
      if (node.type === 'ForOfStatement') loopOverList(node, inner, (item) => body(withItem(node, item, inner)))
      else loopOverRange(node, inner, end, body)
      flow.land(end)
      break
    }
    default:
      throw unsupported(node)
  }
}

function withItem({ left }: ForOfStatement, item: Value, context: Jumps): Jumps {
  const inner = enter(context, [left])
  bind(left.type === 'VariableDeclaration' ? left.declarations[0].id : left, item, inner)
  return inner
}

function walkSwitch({ discriminant, cases }: SwitchStatement, context: Jumps): void {
  const { flow } = context
  const subject = evaluate(discriminant, context)
  const end = Symbol()
  const starts = cases.map(() => Symbol())
  const statements = cases.flatMap(({ consequent }) => consequent)
  const inner = enter(context, statements, { break: end })
  for (const [i, { test }] of cases.entries()) {
    if (test) blaming(test, () => flow.jump(starts[i], areEqual(subject, evaluate(test, inner), false)))
  }
  flow.jump(starts[cases.findIndex(({ test }) => !test)] ?? end)
  for (const [i, { consequent }] of cases.entries()) {
    flow.land(starts[i])
    for (const statement of consequent) walk(statement, inner)
  }
  flow.land(end)
}
