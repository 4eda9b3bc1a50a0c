import { Validator } from '@cfworker/json-schema'
import { Parent, randomFromIndex, tag, World } from '@shoaljs/ecs-core'
import { load, save } from '@shoaljs/ecs-core/save'
import { baker, loadScene, SceneError, sceneSchema, unloadScene } from '@shoaljs/ecs-core/scene'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseJson, plainOf } from '../src/scene/json.ts'
import { Source } from '../src/scene/source.ts'
import { Boss, refusal, Score, stateOf } from './save-sample.ts'
import { sample, sceneOf, types } from './scene-sample.ts'

function errorOf(file, more = []) {
  const world = new World()
  world.spawn(Boss)
  const error = refusal(world, () => loadScene(world, file, { types: [...types, ...more], name: 'level.json' }))
  expect(error).toBeInstanceOf(SceneError)
  return error
}

/** `‸` marks where the error must point. */
function expectAt(marked, code, words, more) {
  const error = errorOf(marked.replace('‸', ''), more)
  expect([error.code, error.line, error.column]).toEqual([code, 1, marked.indexOf('‸') + 1])
  expect(error.message).toContain(words)
}

const top = (text) => `{"version":1,${text}}`
const entity = (text) => top(`"entities":[{"name":"first"},{${text}}]`)
const components = (text) => entity(`"components":{${text}}`)

describe('a fault is refused with its place, and nothing is loaded', () => {
  test.each([
    ['‸', 'found the end of the file'],
    ['{"version":1‸', 'Expected "," or "}"'],
    ['{"version":1} ‸{}', 'Expected the end of the file'],
    ['{"version":1‸,}', 'no comma before "}"'],
    ['{"entities":[{}‸, ]}', 'no comma before "]"'],
    ['{"entities":[{} ‸{}]}', 'Expected "," or "]"'],
    ['{‸version:1}', 'a key in double quotes'],
    ["{‸'version':1}", 'straight double quotes'],
    ['{‸// note\n"version":1}', 'no comments'],
    ['{"version" ‸1}', 'Expected ":"'],
    ['{"version":‸01}', 'found "01"'],
    ['{"version":‸1.}', 'found "1."'],
    ['{"version":‸NaN}', 'found "NaN"'],
    ['{"version":‸\u00a01}', 'U+00A0'],
    ['{"a":‸"b\n"}', 'not closed'],
    ['{"a":"b‸\t"}', 'as \\t'],
    ['{"a":"c:‸\\x"}', 'no escape'],
    ['{"version":1,‸"\\u0076ersion":1}', 'on line 1 already'],
  ])('syntax: %j', (marked, words) => expectAt(marked, 'SCENE_SYNTAX', words))

  test.each([
    ['‸{}', 'gives no version'],
    ['{"version":‸"1"}', 'cannot be "1"'],
    ['{"future":0,"version":‸2}', 'Update Shoal'],
  ])('version: %s', (marked, words) => expectAt(marked, 'SCENE_VERSION', words))

  test.each([
    ['‸[]', 'must be an object'],
    [top('‸"entites":[]'), 'Did you mean "entities"?'],
    [top('"entities":‸{}'), 'must be an array'],
    [top('"singletons":{‸"score":{}}'), 'Did you mean "Score"?'],
    [top('"singletons":{‸"Unit":{}}'), 'no singleton'],
    [top('"singletons":{"Score":{"reward":‸"b"}}'), 'no prefab "b"'],
    [top('"prefabs":{"a":{"extends":‸"a"}}'), 'cycle: "a" → "a"'],
    [top('"prefabs":{"a":{"children":[{"prefab":"b"}]},"b":{"extends":‸"a"}}'), 'cycle: "a" → "b" → "a"'],
    [top('"prefabs":{"unused":{"components":{‸"Unti":{}}}}'), 'Did you mean "Unit"?'],
    [top('"prefabs":{"cube":{}},"entities":[{"prefab":‸"cubes"}]'), 'Did you mean "cube"?'],
    [entity('"name":‸"first"'), 'named "first" too'],
    [top('"prefabs":{"\u00e9":{}},"entities":[{"prefab":‸"e\u0301"}]'), 'accents another way'],
    [top('"prefabs":{"ab":{}},"entities":[{"prefab":‸"\uff41\uff42"}]'), 'Did you mean "ab"?'],
    [entity('"name":‸""'), 'cannot be empty'],
    [entity('"disabled":‸1'), 'true or false'],
    [entity('‸"extends":"a"'), 'Use one of "children", "components"'],
    [components('‸"Velocity":{}'), 'List its definition or baker in types'],
    [components('‸"Patrl":{}'), 'Did you mean "Patrol"?'],
    [components('‸"Parent":{}'), 'Nest entities'],
    [components('‸"Score":{}'), 'Move it to "singletons"'],
    [components('"Boss":‸true'), 'an object such as {}'],
    [components('"Path":‸{}'), 'must be an array'],
    [components('"Path":[{},{‸"lable":""}]'), 'Did you mean "label"?'],
    [components('"Transform":{‸"z":1}'), 'Use one of "rotation"'],
    [components('"Numbers":{"f":‸256}'), 'from 0 to 255'],
    [components('"Numbers":{"e":‸1.5}'), 'a whole number'],
    [components('"Numbers":{"a":‸1e39}'), 'range of f32'],
    [components('"Numbers":{"b":‸1e999}'), 'too large'],
    [components('"Numbers":{"a":‸"1"}'), 'a number, not "1"'],
    [components('"Unit":{"mood":‸"Angry"}'), 'Did you mean "angry"?'],
    [components('"Unit":{"target":‸"frist"}'), 'Did you mean "first"?'],
    [components('"Unit":{"target":‸1}'), 'the name of an entity'],
  ])('meaning: %s', (marked, words) => expectAt(marked, 'SCENE_INVALID', words))

  test('the line, column and path are the same with a BOM, any line ending and any encoding', () => {
    const broken = sample.replace('"label"', '"lable"')
    const files = [broken, `\ufeff${broken.replaceAll('\n', '\r\n')}`, broken.replaceAll('\n', '\r')]
    const lines = broken.split('\n')
    const line = lines.findIndex((text) => text.includes('lable')) + 1
    const column = lines[line - 1].indexOf('"lable') + 1
    const path = 'entities[2].components.Path[0].lable'
    for (const file of [...files, Buffer.from(files[1], 'utf16le')]) {
      expect(errorOf(file)).toMatchObject({
        line,
        column,
        path,
        message: `loadScene(): level.json:${line}:${column} (${path}): Path has no field "lable". Did you mean "label"?`,
      })
    }
  })

  test('bytes in a legacy encoding are not guessed at', () => {
    expect(errorOf(Buffer.from('{\n"a":"café"}', 'latin1'))).toMatchObject({ code: 'SCENE_SYNTAX', line: 2, column: 9 })
  })

  test('a baker or a codec that fails', () => {
    const cause = new Error('too steep')
    const at = components('"Bad":‸{}')
    const bad = (bake) => [baker('Bad', {}, bake)]
    const throws = bad(() => {
      throw cause
    })
    const sets = bad((_, { setSingleton }) => setSingleton(Score))
    expectAt(at, 'BAKER_FAILED', 'The baker Bad threw: too steep', throws)
    expect(errorOf(at.replace('‸', ''), throws).cause).toBe(cause)
    expectAt(
      at,
      'INVALID_ARGUMENT',
      'what it returned',
      bad(async () => Boss),
    )
    expectAt(
      top('"entities":[‸{"components":{"Bad":{}}}]'),
      'SCENE_INVALID',
      'Parent',
      bad(() => Parent),
    )
    expectAt(
      top('"entities":[‸{"components":{"Bad":{}}}]'),
      'DUPLICATE_NAME',
      '"Boss"',
      bad(() => tag('Boss')),
    )
    expectAt(top('"singletons":{"Score":{}},"entities":[{"components":{"Bad":‸{}}}]'), 'SCENE_INVALID', 'once', sets)
    expectAt(top('"prefabs":{"a":{"children":[{"components":{"Bad":‸{}}}]}}'), 'SCENE_INVALID', 'prefab cannot', sets)
    expectAt(components('"Bag":{"items":‸5}'), 'CODEC_FAILED', 'Bag.items')
  })

  test('a baker that spawns by itself would take the handles that others were told', () => {
    const world = new World()
    const Rogue = baker('Rogue', {}, () => void world.spawn())
    expect(() => loadScene(world, components('"Rogue":{}'), { types: [Rogue] })).toThrow('a baker spawned')
    expect(world.query().count).toBe(1)
  })
})

describe('limits', () => {
  const chain = (length, link) =>
    Array.from({ length }, (_, i) => [`p${i}`, i ? link(`p${i - 1}`) : { components: { Boss: {} } }])
  const expectLimit = (file, words) => expect(errorOf(file)).toMatchObject({ code: 'LIMIT', message: words })

  test('size and nesting', () => {
    expectLimit(sceneOf({}).padEnd(2 ** 24 + 1), expect.stringContaining('16777216'))
    expectLimit('['.repeat(100_000), expect.stringContaining('256 deep'))
  })

  test('a chain of prefabs, in whatever order the file lists it', () => {
    const extending = (length) => chain(length, (name) => ({ extends: name }))
    for (const order of [(list) => list, (list) => list.reverse()]) {
      const file = (length) => sceneOf({ prefabs: Object.fromEntries(order(extending(length))) })
      expect(() => loadScene(new World(), file(128), { types })).not.toThrow()
      for (const length of [129, 20_000]) expectLimit(file(length), expect.stringContaining('128 deep'))
    }
  })

  test('prefabs that multiply are measured and never expanded', () => {
    const doubling = (length) => Object.fromEntries(chain(length, (prefab) => ({ children: [{ prefab }, { prefab }] })))
    expectLimit(sceneOf({ prefabs: doubling(60), entities: [{ prefab: 'p59' }] }), expect.stringContaining('entities'))
    const many = (count, prefab) => Array.from({ length: count }, () => ({ prefab }))
    expectLimit(sceneOf({ prefabs: doubling(12), entities: many(300, 'p11') }), expect.stringContaining('entities'))
    const long = { components: { Path: Array.from({ length: 5000 }, () => ({})) } }
    expectLimit(sceneOf({ prefabs: { long }, entities: many(2500, 'long') }), expect.stringContaining('elements'))
  })

  test('long lists do not overflow the stack', () => {
    const world = new World()
    const wide = { children: Array.from({ length: 150_000 }, () => ({})) }
    loadScene(world, sceneOf({ prefabs: { wide }, entities: [{ prefab: 'wide' }] }))
    expect(world.query(Parent).count).toBe(150_000)
  })
})

const PIECES = ['{', '}', '[', ']', ',', ':', '"', '\\', '-', '.', 'e', '0', '9', ' ', '\n', '\0', 'null', '\\u12', '/']

function mutateText(text, random) {
  const at = random.int(0, text.length + 1)
  const from = random.int(0, text.length + 1)
  const piece = random.pick(['', random.pick(PIECES), text.slice(from, from + random.int(1, 30))])
  return text.slice(0, at) + piece + text.slice(at + random.pick([0, 1, 1, 5]))
}

/** The sample with a value or a key swapped for one from elsewhere, so that it is still JSON. */
function mutateTree(random) {
  const root = JSON.parse(sample)
  const places = []
  const visit = (holder) => {
    for (const [key, value] of Object.entries(holder)) {
      places.push({ holder, key, value })
      if (value && typeof value === 'object') visit(value)
    }
  }
  visit(root)
  const { holder, key } = random.pick(places)
  const other = random.pick(places)
  const value = structuredClone(random.pick([other.value, other.value, other.key, null, -1, 0.5, 1e39, 256, {}, []]))
  if (Array.isArray(holder) || random.next() < 0.6) holder[key] = value
  else if (random.next() < 0.5) holder[other.key] = value
  else delete holder[key]
  return root
}

describe('mutated files', () => {
  test('are JSON to the parser exactly when they are to JSON.parse, with the same value', () => {
    const property = fc.property(fc.json({ stringUnit: 'binary' }), fc.nat(), fc.boolean(), (json, seed, mutate) => {
      const text = mutate ? mutateText(json, randomFromIndex(seed)) : json
      const outcome = (parse) => {
        try {
          return { value: parse() }
        } catch (error) {
          fc.pre(!/already|too large/.test(error.message))
          return error instanceof SyntaxError || error.code === 'SCENE_SYNTAX' ? 'refused' : error
        }
      }
      expect(outcome(() => plainOf(parseJson(new Source(text, '', ''))))).toEqual(outcome(() => JSON.parse(text)))
    })
    fc.assert(property, { seed: 3, numRuns: 1500 })
  })

  test('give a sound world or a SceneError, and never half of a scene', () => {
    const outcomes = { loaded: 0, refused: 0 }
    for (let seed = 0; seed < 1500; seed++) {
      const random = randomFromIndex(seed)
      const text = seed % 3 ? JSON.stringify(mutateTree(random)) : mutateText(sample, random)
      const file = seed % 10 ? text : Buffer.from(text).with(random.int(0, text.length), random.int(0, 256))
      const world = new World()
      const before = stateOf(world)
      let scene: ReturnType<typeof loadScene>
      try {
        scene = loadScene(world, file, { types })
      } catch (error) {
        expect(error, `seed ${seed}`).toBeInstanceOf(SceneError)
        expect(stateOf(world)).toEqual(before)
        outcomes.refused++
        continue
      }
      // A load checks handles and hierarchy more closely than anything else.
      const copy = new World()
      load(copy, save(world), { types })
      unloadScene(copy, scene)
      expect([copy.query().includeDisabled().count, copy.hasSingleton(Score)]).toEqual([0, false])
      outcomes.loaded++
    }
    expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(150)
  })
})

describe('the JSON Schema', () => {
  const schema = sceneSchema({ types })

  test('is plain JSON, with defaults and choices for an editor to offer', () => {
    expect(JSON.parse(JSON.stringify(schema))).toEqual(schema)
    const { Unit, Patrol, ...others } = schema.definitions.components.properties
    expect(Unit.properties.mood).toEqual({ enum: ['calm', 'angry', 'asleep'], default: 'calm' })
    expect(Patrol.properties.stops).toEqual({ type: 'integer', minimum: 0, maximum: 255, default: 2 })
    expect(Object.keys(others).join()).toBe(
      'Bag,Boss,Interpolated,LocalTransform,Name,Numbers,OneFrame,Path,Team,Transform',
    )
  })

  test('accepts what the loader accepts, and refuses all but wrong references and what codecs refuse', () => {
    const validator = new Validator(structuredClone(schema), '7')
    expect(validator.validate(JSON.parse(sample)).errors).toEqual([])
    for (let seed = 0; seed < 600; seed++) {
      const root = mutateTree(randomFromIndex(seed))
      let problem = ''
      try {
        loadScene(new World(), JSON.stringify(root), { types })
      } catch (error) {
        problem = error.message
      }
      if (/is named|no prefab|cycle|codec/.test(problem)) continue
      expect(validator.validate(root).valid, `seed ${seed}: ${problem}`).toBe(!problem)
    }
  })
})

test('a path or a parsed object in place of the file is told how to get the text', () => {
  expect(() => loadScene(new World(), './levels/cave.json')).toThrow(/is a path\. Read or fetch/)
  expect(() => loadScene(new World(), { version: 1 } as never)).toThrow(/parsed already.*\?raw/)
})

test('a web page in place of the file points to its address', () => {
  expect(() => loadScene(new World(), '\n<!doctype html>')).toThrow(/scene:2:1: This is HTML.*check its address/)
})

test('a prefab in a file that has none is told where to come from', () => {
  expect(() => loadScene(new World(), sceneOf({ entities: [{ prefab: 'orc' }] }))).toThrow('Add it to "prefabs"')
})
