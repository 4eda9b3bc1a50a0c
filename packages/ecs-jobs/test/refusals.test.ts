import {
  bool,
  buffer,
  component,
  entityRef,
  enumOf,
  f32,
  f64,
  i32,
  mut,
  ShoalError,
  shared,
  string,
  u8,
  World,
} from '@shoaljs/ecs-core'
import { jobs, kernel, list } from '@shoaljs/ecs-jobs'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { functionOf } from './specimens.ts'

const Unit = component('Unit', {
  x: f32,
  hp: i32,
  mood: enumOf('calm', 'angry'),
  awake: bool,
  mass: f64,
  target: entityRef,
  name: string,
})
const Speed = component('Speed', { x: f32 })
const Team = shared('Team', { id: u8 })
const Path = buffer('Path', { x: f32 })
const PARAMETERS = { dt: f32, count: u8, spots: list({ x: f32 }) }

function thrown(action) {
  try {
    action()
  } catch (error) {
    expect(error).toBeInstanceOf(ShoalError)
    return error
  }
  throw new Error('Nothing was thrown')
}

afterEach(() => vi.unstubAllGlobals())

describe.for(['with', 'without'])('%s WebAssembly', (having) => {
  function setUp() {
    if (having === 'without') vi.stubGlobal('WebAssembly', undefined)
    const world = new World().use(jobs({ workers: 0 }))
    return { world, query: world.query(mut(Unit), Speed, Team, Path) }
  }

  test.for([
    ['u.x += gravity', '`gravity` comes from outside', 'pass it as a parameter'],
    ['total += u.x', '`total` comes from outside', 'pass it as a parameter'],
    ['u.x = clamp(u.x)', '`clamp` comes from outside', 'Write a function out in place'],
    ['if (false) console.log(u.x)', '`console` comes from outside', 'sees only its own text'],
    ['return; u.x = this.x', '`this` comes from outside', 'parameters'],
    ['u.x = Math.random()', '`Math.random` is not available', 'world.random'],
    ['u.x = Math.constructor', '`Math.constructor` is not available', 'functions of Math'],
    ['u.z = 1', '`u.z = 1` is not a field of Unit', 'x, hp, mood'],
    ['u.x = u.toString', '`u.toString` is not a field of Unit', 'x, hp, mood'],
    ['u.x = u.mass', '`u.mass` is a field of type f64', 'Make it f32'],
    ['u.hp = u.target', '`u.target` is a field of type entityRef', 'query.each()'],
    ["u.name = 'a'", 'is a field of type string', 'query.each()'],
    ['s.x = 1', '`s.x = 1` writes to something read-only', 'mut(Speed)'],
    ['t.id++', '`t.id++` writes to something read-only', 'commands.set()'],
    ['u.x = p.length', '`p.length` uses the buffer Path', 'query.each()'],
    ['args.dt = 1', '`args.dt = 1` writes to something read-only', 'local variable'],
    ['const { delta } = args', '`delta` is not a declared parameter', 'dt, count, spots'],
    ['for (const spot of args.spots) spot.x = 1', '`spot.x = 1` writes to a list', 'mut() component'],
    ['for (const spot of args.spots) u.x = spot.y', '`spot.y` is not a field of the items of spots', 'are: x'],
    ['args.spots.forEach(u)', '`args.spots.forEach` is not available on a list', 'for...of'],
    ['for (const n of args.count) u.x++', '`args.count` is not a list parameter', 'list('],
    ["if (u.mood === 'clam') u.x = 0", "`u.mood === 'clam'` has 'clam'", "'calm', 'angry'"],
    ['u.awake = u.hp', '`u.awake = u.hp` stores a number in a bool field', 'comparison'],
    ['u.mood = 1', '`u.mood = 1` stores a number in an enum field', "such as 'calm'"],
    ['u.x = u.mood + 1', '`u.mood + 1` uses an enum value as a number', 'compared with ==='],
    ['u.x = s', '`u.x = s` uses the component Speed as a number', 'members'],
    ["u[u.hp ? 'x' : 'hp'] = 1", 'picks a member of the component Unit while running', 'Name the member'],
    ['const v = { x: 1 }', '`{ x: 1 }` makes an object', 'one variable for each'],
    ['const v = [1, 2]', '`[1, 2]` makes an array', 'list(...)'],
    ['const f = () => 1', '`() => 1` is a function', 'Write its body out'],
    ['u.x = f(); function f() {}', '`function f() {}` is a function', 'Write its body out'],
    ['throw u', '`throw u` throws', 'bool field'],
    ['try {} finally {}', '`try {} finally {}` is not part of the kernel language', 'query.each()'],
    ['u.hp = 1n', '`1n` is not part of the kernel language', 'query.each()'],
    ['delete u.x', '`delete u.x` uses `delete`', 'arithmetic'],
    ['for (;;) u.x++', '`for (;;) u.x++` is a loop without a known end', 'for (let i = 0'],
    ['while (u.x > 1) u.x /= 2', 'without a known end', 'for (let i = 0'],
    ['for (let i = 0; i < u.hp; i++) u.x++', 'without a known end', 'integer parameters'],
    ['for (let i = 0; i < args.dt; i++) u.x++', 'without a known end', 'integer parameters'],
    ['for (let i = 0; i < Infinity; i++) u.x++', 'without a known end', 'constants'],
    ['for (let i = 0; i < 8; i--) u.x++', 'without a known end', 'Step a counter'],
    ['for (let i = 0; i < 8; i++) if (u.x) i--', 'without a known end', 'Step a counter'],
    ['for (let i = 0, n = 8; i < n; i++) n++', 'without a known end', 'Step a counter'],
    ['for (let i = 0; i !== 7; i += 2) u.x++', 'without a known end', 'with < or >'],
    ['for (let i = 0; i !== true; i++) u.x++', 'without a known end', 'with < or >'],
    ['for (let i = 3; i != null; i--) u.x++', 'without a known end', 'with < or >'],
    ['for (let i = 3; i !== args.count; i++) u.x++', 'without a known end', 'with < or >'],
    ['for (let i = args.count; --i; ) u.x++', 'without a known end', 'with < or >'],
    ['for (let i = 0, w = 1; i + w < 8; i++) w--', 'without a known end', 'Step a counter'],
    ['for (let i = 0; i < i + 8; i++) u.x++', 'without a known end', 'Step a counter'],
    ['for (let i = 0; 8 - i < 9; i++) u.x++', 'without a known end', 'Step a counter'],
    ['for (let i = 0; i++ < 8; i--) u.x++', 'without a known end', 'Step a counter'],
    ['let a, b; [u.x, u.hp] = [a, b] = [1, 2]', 'takes a member of an array', 'Only components'],
    ['let i = 0; while (i < 8) { if (u.x) continue; i++ }', 'without a known end', 'Step a counter'],
  ])('`%s` is refused with its text and a fix', ([statement, problem, fix]) => {
    const body = functionOf(`(u, s, t, p, args) => { ${statement} }`)
    const error = thrown(() => kernel(setUp().query, PARAMETERS, body))
    expect(error.code).toBe('UNSUPPORTED_KERNEL')
    expect(error.message).toContain('kernel(Unit, Speed, Team, Path)')
    expect(error.message).toContain(problem)
    expect(error.message).toContain(fix)
  })

  test.for([
    ['async (u) => {}', 'plain function'],
    ['function* (u) {}', 'plain function'],
    ['((u) => {}).bind(null)', 'no readable source'],
    ['Math.sin', 'no readable source'],
    ['(u, s, t, p, args, entity) => {}', '`entity` is one parameter too many'],
    ['(...all) => {}', '`...all` gathers values'],
  ])('the function `%s` is refused', ([text, message]) => {
    expect(thrown(() => kernel(setUp().query, PARAMETERS, functionOf(text))).message).toContain(message)
  })

  test.for([
    [undefined, 'the arguments must be an object, not undefined'],
    [{ count: 1, spots: [] }, 'dt must be a number, not undefined'],
    [{ dt: '1', count: 1, spots: [] }, 'dt must be a number, not "1"'],
    [{ dt: 1, count: 256, spots: [] }, 'count must be a whole number from 0 to 255, not 256'],
    [{ dt: 1, count: 1, spots: {} }, 'spots must be an array, not an object'],
    [{ dt: 1, count: 1, spots: [{ x: 1 }, null] }, 'spots[1].x must be a number, not undefined'],
  ])('the arguments %j are refused, and no row changes', ([args, message]) => {
    const { world, query } = setUp()
    const entity = world.spawn(Unit, Speed, Team, Path)
    const error = thrown(() => kernel(query, PARAMETERS, (u) => void u.hp++)(args))
    expect([error.code, error.message]).toEqual(['INVALID_ARGUMENT', `kernel(Unit, Speed, Team, Path): ${message}.`])
    expect(world.get(entity, Unit).hp).toBe(0)
  })
})

test('bad declarations and options are refused by name', () => {
  const query = new World().use(jobs({ workers: 0 })).query(Speed)
  for (const [action, message] of [
    [() => kernel(Speed, {}, () => {}), 'must be a query'],
    [() => kernel(query, {}), 'must be a function'],
    [() => kernel(query, { who: entityRef }, () => {}), '"who" must be f32'],
    [() => kernel(query, { dt: 0.1 }, () => {}), '"dt" must be f32'],
    [() => list({ inner: list({}) }), '"inner" must be f32'],
    [() => list(f32), 'such as { x: f32 }, not f32.'],
    [() => list(Speed), 'the fields must be an object'],
    [() => jobs({ workers: -1 }), "workers must be 'auto' or"],
    [() => jobs({ worker: 1 }), 'not "worker"'],
    [() => jobs({ maxMemory: 5 }), 'maxMemory must be'],
    [() => jobs(2), 'the options must be an object'],
  ]) {
    expect(thrown(action)).toMatchObject({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) })
  }
})

test('a kernel that is too long for the stack is refused', () => {
  const query = new World().use(jobs({ workers: 0 })).query(mut(Speed))
  const error = thrown(() => kernel(query, functionOf(`(s) => { ${'s.x *= s.x;'.repeat(20_000)} }`)))
  expect(error).toMatchObject({ code: 'UNSUPPORTED_KERNEL', message: expect.stringContaining('is too long') })
})

test('a world without jobs() is told to use it', () => {
  const error = thrown(() => kernel(new World().query(Speed), () => {}))
  expect(error).toMatchObject({ code: 'NO_JOBS', message: expect.stringContaining('world.use(jobs())') })
})

test('names never become code', () => {
  const name = 'x\n) (unreachable) (; "'
  const Odd = component(name, { [name]: f32 })
  const world = new World().use(jobs({ workers: 0 }))
  const entity = world.spawn(Odd)
  const key = JSON.stringify(name)
  kernel(world.query(mut(Odd)), { [name]: f32 }, functionOf(`(o, args) => { o[${key}] = args[${key}] }`))({ [name]: 3 })
  expect(world.get(entity, Odd)[name]).toBe(3)
})
