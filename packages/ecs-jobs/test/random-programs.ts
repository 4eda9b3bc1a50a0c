// Seeded random kernels whose results must equal JavaScript's to the bit.
//
// There are three families of numbers. Integer expressions are unrestricted. Float expressions put Math.fround around
// each operation, which makes JavaScript round as a kernel does. Dyadic expressions are f32 written plainly, and stay
// so small and coarse that nothing is ever rounded.

/** A generator of numbers from 0 to 1. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  return () => {
    state = (state + 0x7f4a7c15) | 0
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d)
    return (Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) >>> 0) / 2 ** 32
  }
}

export const STATES = ['idle', 'walk', 'run']
const INTEGERS = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32']

/** The text of a kernel `(a, b, o, { k, n, flag, items })`. `a` is mutable, `b` read-only, `o` mutable and optional. */
export function randomProgram(seed) {
  const random = seeded(seed)
  const pick = (options) => options[Math.floor(random() * options.length)]
  const oneOf = (...makers) => pick(makers)()
  let names = 0
  let scope = { int: [], float: [], dyadic: [], bool: [], state: [], counters: [], items: [], labels: [], loop: false }
  const owners = () => ['a', 'b', ...scope.items]
  const leaf = (type, fields, more) =>
    pick([...scope[type], ...scope[type], `${pick(owners())}.${pick(fields)}`, `a.${pick(fields)}`, pick(more)])
  const target = (type, fields) => pick([...scope[type], `a.${pick(fields)}`, `a.${pick(fields)}`])

  function int(depth) {
    const constants = ['0', '1', '2', '3', '7', '(-1)', '255', '65536', '16777217', '2147483647', '4294967295', '0.5']
    if (depth <= 0) return leaf('int', INTEGERS, [...constants, ...scope.counters, 'n', 'items.length'])
    const next = () => int(depth - 1 - Math.floor(random() * 2))
    return oneOf(
      () => `(${next()} ${pick(['+', '-', '*', '/', '%'])} ${next()})`,
      () => `(${next()} ${pick(['+', '-', '*'])} ${next()})`,
      () => `(${next()} ${pick(['&', '|', '^', '<<', '>>', '>>>', '||', '&&'])} ${next()})`,
      () => `(${pick(['-', '~', '+'])} ${next()})`,
      () => `Math.${pick(['abs', 'floor', 'ceil', 'round', 'trunc', 'sign', 'sqrt', 'clz32'])}(${next()})`,
      () => `Math.${pick(['min', 'max', 'imul'])}(${next()}, ${next()})`,
      () => `(${bool(depth - 1)} ? ${next()} : ${next()})`,
      () => `(${float(depth - 1)} ${pick(['|', '>>>'])} 0)`,
      () => `(+${bool(depth - 1)})`,
      () => `(${target('int', INTEGERS)}${pick(['++', '--', ` = ${next()}`])})`,
      () => pick([`(o?.i16 ?? ${next()})`, `(items[${next()} & 3]?.u8 ?? 9)`, `(items[${int(0)}]?.i32 ?? 9)`]),
    )
  }

  function float(depth) {
    if (depth <= 0) return leaf('float', ['x', 'y'], ['k', '0.25', '(-3)', '0', '(-0)', 'Infinity', 'NaN', '1000'])
    const next = () => float(depth - 1 - Math.floor(random() * 2))
    return oneOf(
      () => `Math.fround(${next()} ${pick(['+', '-', '*', '/', '%'])} ${next()})`,
      () => `Math.fround(${next()} ${pick(['+', '-', '*'])} ${next()})`,
      () => `Math.${pick(['abs', 'floor', 'ceil', 'round', 'trunc', 'sign'])}(${next()})`,
      () => `Math.${pick(['min', 'max'])}(${next()}, ${next()})`,
      () => pick([`Math.fround(Math.sqrt(${next()}))`, `(- ${next()})`, `(${next()} || ${next()})`]),
      () => `Math.fround(${int(depth - 1)})`,
      () => `(${bool(depth - 1)} ? ${next()} : ${next()})`,
    )
  }

  function dyadic(depth) {
    if (depth <= 0) return leaf('dyadic', ['p', 'q'], ['0.25', '3', '(-1.5)', ...scope.counters])
    return oneOf(
      () => `(${dyadic(depth - 1)} ${pick(['+', '-'])} ${dyadic(depth - 1)})`,
      () => `(${dyadic(depth - 1)} * ${pick(['2', '-3', 'b.i8'])} % 64)`,
      () => `(${bool(depth - 1)} ? ${dyadic(depth - 1)} : ${dyadic(depth - 1)})`,
    )
  }

  const stateName = () => `'${pick(STATES)}'`
  const state = (depth) =>
    depth <= 0 ? leaf('state', ['state'], [stateName()]) : `(${bool(depth - 1)} ? ${state(depth - 1)} : ${stateName()})`

  function bool(depth) {
    if (depth <= 0) return leaf('bool', ['on'], ['flag', 'true', 'false'])
    const compare = (side) => () =>
      `(${side(depth - 1)} ${pick(['<', '<=', '>', '>=', '===', '!=='])} ${side(depth - 1)})`
    return oneOf(
      compare(int),
      compare(float),
      compare(dyadic),
      () => `(${state(depth - 1)} ${pick(['===', '!==', '=='])} ${state(0)})`,
      () => `(${bool(depth - 1)} ${pick(['&&', '||', '===', '!=='])} ${bool(depth - 1)})`,
      () => `(!${pick([bool, int, float])(depth - 1)})`,
      () => pick([`Number.isNaN(${float(0)})`, `Number.isFinite(${float(0)})`, '(o === undefined)', '(o != null)']),
    )
  }

  const makers = { int, float, dyadic: (depth) => `${dyadic(depth)} % 512`, bool, state }
  const condition = () => pick([bool, bool, bool, int, float])(2)

  function assignment() {
    return oneOf(
      () =>
        `${target('int', INTEGERS)} ${pick(['=', '=', '+=', '-=', '*=', '/=', '%=', '^=', '>>>=', '||='])} ${int(2)}`,
      () => `${target('float', ['x', 'y'])} = ${float(3)}`,
      () => `${target('dyadic', ['p', 'q'])} = ${makers.dyadic(2)}`,
      () => `${target('bool', ['on'])} ${pick(['=', '&&=', '||='])} ${bool(2)}`,
      () => `${target('state', ['state'])} = ${state(1)}`,
      () => pick([`a.${pick(INTEGERS)} = ${float(1)}`, `a.x = ${int(2)}`, `if (o) o.${pick(INTEGERS)} += ${int(1)}`]),
      () => pick(['[a.x, a.y] = [a.y, a.x]', '({ p: a.q, u8: a.i16 } = b)']),
    )
  }

  function block(depth, additions = {}) {
    const outer = scope
    scope = { ...structuredClone(outer), ...additions }
    const lines = Array.from({ length: 1 + Math.floor(random() * 4) }, () => `${statement(depth)};`)
    scope = outer
    return `{\n${lines.join('\n')}\n}`
  }

  function declaration() {
    const type = pick(Object.keys(makers))
    const text = `${pick(['let', 'let', 'var'])} v${names++} = ${makers[type](2)}`
    scope[type].push(text.split(' ')[1])
    return text
  }

  function jump() {
    const inLoop = scope.labels.flatMap((label) => ['break', 'continue', `break ${label}`, `continue ${label}`])
    return `if (${bool(2)}) ${pick(['return', `return void (a.u8 = ${int(1)})`, ...inLoop, ...inLoop])}`
  }

  function loop(depth) {
    const name = `v${names++}`
    const label = `l${name}`
    const body = (key, entry = name) =>
      block(depth - 1, { labels: [...scope.labels, label], [key]: [...scope[key], entry] })
    return oneOf(
      () => `${label}: for (const ${name} of items) ${body('items')}`,
      () => `${label}: for (let ${name} = 0; ${name} < items.length; ${name}++) ${body('items', `items[${name}]`)}`,
      () =>
        `${label}: for (let ${name} = ${pick(['0', '1', '-2'])}; ${name} <= ${pick(['3', 'n'])}; ${name} += ${pick(['1', '2', '0.75'])}) ${body('counters')}`,
      () => `{ let ${name} = 3; ${label}: while (${name} > 0) { ${name}--; ${body('counters')} } a.i8 += ${name} }`,
    )
  }

  function statement(depth) {
    if (depth <= 0) return oneOf(assignment, assignment, assignment, declaration, jump)
    return oneOf(
      assignment,
      declaration,
      () => `if (${condition()}) ${block(depth - 1)}`,
      () => `if (${condition()}) ${block(depth - 1)} else ${block(depth - 1)}`,
      () => loop(depth),
      () => loop(depth),
      () =>
        `switch (${int(0)} & 3) { case 0: ${block(0)} case 1: ${block(0)} break; default: ${block(0)} case 2: ${block(0)} }`,
    )
  }

  const lines = [declaration(), declaration(), statement(2), statement(3), statement(1), assignment()]
  const results = [...scope.int.map((name) => `a.i32 ^= ${name}`), ...scope.float.map((name) => `a.y = ${name}`)]
  return `(a, b, o, { k, n, flag, items }) => {\n${[...lines, ...results].join(';\n')}\n}`
}
