import type { AnyNode, AssignmentExpression, CallExpression, MemberExpression, Pattern } from 'acorn'
import type { Flow } from './flow.ts'
import { and, FALSE, ints, not, op, select, TRUE } from './graph.ts'
import { compare, constant, integer, type Num } from './numbers.ts'
import { binary, unary } from './operators.ts'
import { blaming, Refusal } from './refusal.ts'
import type { Scope } from './scope.ts'
import {
  type Atom,
  areEqual,
  boolean,
  describe,
  isNothing,
  isNullish,
  isTruthy,
  type List,
  literal,
  mapCases,
  narrow,
  only,
  selectValue,
  toNumber,
  UNDEFINED,
  type Value,
  type Variable,
} from './values.ts'

/** Where in a kernel the compiler is. */
export interface Context {
  readonly flow: Flow
  readonly scope: Scope
}

/** Something that can be read and assigned. */
interface Place {
  get(): Value
  set(value: Value): void
}

/** The value of an array that is never made. It can be tested, and any other use is refused. */
const ARRAY = only({ kind: 'thing', name: 'an array' })

const NO_FUNCTIONS: [string, string] = ['is a function', 'Write its body out where it is called.']
const UNSUPPORTED: Record<string, [problem: string, fix: string]> = {
  ArrayExpression: ['makes an array', 'Use one variable for each element, or pass a list(...) parameter.'],
  ObjectExpression: ['makes an object', 'Use one variable for each property.'],
  ArrowFunctionExpression: NO_FUNCTIONS,
  FunctionExpression: NO_FUNCTIONS,
  FunctionDeclaration: NO_FUNCTIONS,
  ThisExpression: ['comes from outside the kernel', 'Pass what you need of it as parameters.'],
  TemplateLiteral: ['builds a string', 'Strings can only be compared with === and stored in enum fields.'],
  RestElement: ['gathers values', 'Name each one.'],
  SpreadElement: ['spreads values', 'Name each one, or loop over the list with for...of.'],
  ThrowStatement: ['throws', 'Set a bool field, and check it after the call.'],
  DoWhileStatement: ['is a loop without a known end', 'Count instead: for (let i = 0; i < 8; i++), with break.'],
}

/** The refusal of syntax that kernels do not have. */
export function unsupported(node: AnyNode): Refusal {
  const [problem, fix] = UNSUPPORTED[node.type] ?? [
    'is not part of the kernel language',
    'Keep to locals, arithmetic, branches, loops and Math, or use query.each() for this work.',
  ]
  return new Refusal(problem, fix, node)
}

/** The value of an expression. Its side effects go into the flow. `unused`: nothing else is wanted of it. */
export function evaluate(node: AnyNode, context: Context, unused = false): Value {
  return blaming(node, () => evaluateNode(node, context, unused))
}

function evaluateNode(node: AnyNode, context: Context, unused: boolean): Value {
  const { flow, scope } = context
  switch (node.type) {
    case 'Literal':
      if (typeof node.value === 'number') return only(constant(node.value))
      if (typeof node.value === 'boolean') return boolean(ints(node.value ? -1 : 0))
      if (typeof node.value === 'string') return literal(node.value)
      if (node.raw === 'null') return literal(null)
      break
    case 'TemplateLiteral':
      if (node.expressions.length === 0) return literal(node.quasis[0].value.cooked)
      break
    case 'Identifier':
      return flow.read(scope.find(node.name))
    case 'SequenceExpression':
      return node.expressions
        .map((each, i, all) => evaluate(each, context, unused || i < all.length - 1))
        .pop() as Value
    case 'ArrayExpression':
      // A minifier may leave one in place of a call whose result goes unused.
      if (!unused) break
      for (const element of node.elements) if (element) evaluate(element, context, true)
      return ARRAY
    case 'UnaryExpression':
      return unary(node.operator, evaluate(node.argument, context, node.operator === 'void'))
    case 'BinaryExpression':
      return binary(node.operator, evaluate(node.left, context), evaluate(node.right, context))
    case 'LogicalExpression':
      return logical(node.operator, evaluate(node.left, context), () => evaluate(node.right, context, unused), flow)
    case 'ConditionalExpression': {
      const test = isTruthy(evaluate(node.test, context))
      const then = () => evaluate(node.consequent, context, unused)
      return selectValue(test, ...flow.branch(test, then, () => evaluate(node.alternate, context, unused)))
    }
    case 'AssignmentExpression':
      return assignment(node, context)
    case 'UpdateExpression': {
      const place = placeOf(node.argument, context)
      const before = only(toNumber(place.get()))
      const updated = binary(node.operator[0], before, only(constant(1)))
      place.set(updated)
      return node.prefix ? updated : before
    }
    case 'MemberExpression':
      return readMember(evaluate(node.object, context), keyOf(node, context), flow)
    case 'ChainExpression':
      return chain(node.expression, context, (value) => value)
    case 'CallExpression':
      return call(node, context)
  }
  throw unsupported(node)
}

function logical(operator: string, left: Value, right: () => Value, flow: Flow): Value {
  const truthy = operator === '??' ? not(isNullish(left)) : isTruthy(left)
  const goesOn = operator === '&&' ? truthy : not(truthy)
  const canStay = (atom: Atom) => (operator === '&&' ? isTruthy(only(atom)) !== TRUE : !isNothing(atom))
  return selectValue(goesOn, ...flow.branch(goesOn, right, () => narrow(left, canStay)))
}

/** Evaluates `a?.b.c` link by link. `rest` is what follows `node` in the chain, and is skipped with it. */
function chain(node: AnyNode, context: Context, rest: (value: Value) => Value): Value {
  if (node.type !== 'MemberExpression') return rest(evaluate(node, context))
  const { flow } = context
  return chain(node.object, context, (object) => {
    const link = (from: Value) => rest(blaming(node, () => readMember(from, keyOf(node, context), flow)))
    if (!node.optional) return link(object)
    const absent = isNullish(object)
    const present = () => link(narrow(object, (atom) => !isNothing(atom)))
    return selectValue(absent, ...flow.branch(absent, () => UNDEFINED, present))
  })
}

function call(node: CallExpression, context: Context): Value {
  const callee = evaluate(node.callee, context)
  const args = node.arguments.map((argument) => evaluate(argument, context))
  return mapCases(callee, (atom) => {
    if (atom.kind === 'thing' && atom.call) return atom.call(args)
    throw new Refusal(`calls ${describe(atom)}`, 'Only the functions of Math can be called.')
  })
}

function keyOf({ computed, property }: Pick<MemberExpression, 'computed' | 'property'>, context: Context): Value {
  return !computed && property.type === 'Identifier' ? literal(property.name) : evaluate(property, context)
}

function nameOf(key: Value, owner: Atom): string {
  const atom = key.length === 1 ? key[0].atom : undefined
  if (atom?.kind === 'literal' && typeof atom.value === 'string') return atom.value
  throw new Refusal(`picks a member of ${describe(owner)} while running`, 'Name the member, with if or ?: to choose.')
}

function itemAt(list: List, index: Num): Value {
  const address = op('i32x4.add', op('i32x4.splat', list.start), op('i32x4.mul', index.i32(), ints(list.stride)))
  if (index.indexOf === list.name) return only({ kind: 'item', list, address })
  let found = and(compare('le', constant(0), index), compare('lt', index, list.length))
  if (!index.whole) found = and(found, compare('eq', index, integer(index.i32(), 0, 2 ** 24)))
  // Rows without an item still load, so they get an address that is safe to read.
  return selectValue(found, only({ kind: 'item', list, address: select(found, address, FALSE) }), UNDEFINED)
}

function memberOf(atom: Atom, key: Value): Variable {
  if (atom.kind === 'thing' && atom.member) return atom.member(nameOf(key, atom))
  if (atom.kind === 'item' || atom.kind === 'list') {
    throw new Refusal('writes to a list, which all rows share', 'Write to a local variable or to a mut() component.')
  }
  throw new Refusal(`takes a member of ${describe(atom)}`, 'Only components, parameters, lists and Math have members.')
}

function readMember(object: Value, key: Value, flow: Flow): Value {
  flow.fail(isNullish(object))
  return mapCases(object, (atom) => {
    if (isNothing(atom)) return []
    if (atom.kind === 'item') return atom.list.read(atom.address, nameOf(key, atom))
    if (atom.kind !== 'list') return flow.read(memberOf(atom, key))
    if (key.every((entry) => entry.atom.kind === 'number' || isNothing(entry.atom))) return itemAt(atom, toNumber(key))
    if (nameOf(key, atom) === 'length') return only(atom.length)
    throw new Refusal('is not available on a list', 'Use for...of, an index, or length.')
  })
}

function assign(variable: Variable, value: Value, flow: Flow): void {
  const converted = variable.convert?.(value) ?? { value, invalid: FALSE }
  flow.fail(converted.invalid)
  flow.write(variable, converted.value)
}

function placeOf(node: AnyNode, context: Context): Place {
  const { flow, scope } = context
  if (node.type === 'Identifier') {
    const variable = blaming(node, () => scope.find(node.name))
    return { get: () => flow.read(variable), set: (value) => assign(variable, value, flow) }
  }
  if (node.type !== 'MemberExpression') throw unsupported(node)
  const object = evaluate(node.object, context)
  const key = keyOf(node, context)
  const set = (value: Value) => {
    flow.fail(isNullish(object))
    for (const { when, atom } of narrow(object, (owner) => !isNothing(owner))) {
      const write = () => assign(memberOf(atom, key), value, flow)
      flow.branch(when, write, () => {})
    }
  }
  return { get: () => blaming(node, () => readMember(object, key, flow)), set }
}

function assignment({ operator, left, right }: AssignmentExpression, context: Context): Value {
  if (left.type === 'ObjectPattern' || left.type === 'ArrayPattern') return bindTo(left, right, context)
  const place = placeOf(left, context)
  const store = (value: Value) => {
    place.set(value)
    return value
  }
  const combine = operator.slice(0, -1)
  if (combine === '') return store(evaluate(right, context))
  if (!['&&', '||', '??'].includes(combine)) return store(binary(combine, place.get(), evaluate(right, context)))
  return logical(combine, place.get(), () => store(evaluate(right, context)), context.flow)
}

/** Assigns an expression to a pattern. `[a, b] = [b, a]` needs no array. */
export function bindTo(pattern: Pattern, source: AnyNode, context: Context): Value {
  if (pattern.type !== 'ArrayPattern' || source.type !== 'ArrayExpression') {
    const value = evaluate(source, context)
    bind(pattern, value, context)
    return value
  }
  const values = source.elements.map((element) => (element ? evaluate(element, context) : UNDEFINED))
  for (const [i, element] of pattern.elements.entries()) if (element) bind(element, values[i] ?? UNDEFINED, context)
  return ARRAY
}

/** Assigns a value to a name, a member or a destructuring pattern. */
export function bind(pattern: Pattern, value: Value, context: Context): void {
  const { flow } = context
  blaming(pattern, () => {
    if (pattern.type === 'AssignmentPattern') {
      const missing = areEqual(value, UNDEFINED, false)
      const given = () => narrow(value, (atom) => atom.kind !== 'literal' || atom.value !== undefined)
      const sides = flow.branch(missing, () => evaluate(pattern.right, context), given)
      bind(pattern.left, selectValue(missing, ...sides), context)
    } else if (pattern.type === 'ObjectPattern') {
      for (const entry of pattern.properties) {
        if (entry.type === 'RestElement') throw unsupported(entry)
        const read = () => readMember(value, keyOf({ computed: entry.computed, property: entry.key }, context), flow)
        bind(entry.value, blaming(entry, read), context)
      }
    } else if (pattern.type === 'ArrayPattern') {
      for (const [i, element] of pattern.elements.entries()) {
        if (element) bind(element, readMember(value, only(constant(i)), flow), context)
      }
    } else placeOf(pattern, context).set(value)
  })
}
