import { expect, test } from 'vitest'
import { usePage } from './page.ts'

const { run, open } = usePage()
const [BLACK, RED, GREEN, BLUE] = ['000000', 'ff0000', '00ff00', '0000ff']

test('a view is made on add, updated only on change, and destroyed on removal', async () => {
  const result = await run(async ({ start, component, u32, pixi }) => {
    const { world, renderer } = await start()
    const Paint = component('Paint', { color: u32 })
    const Other = component('Other', { n: u32 })
    const log = []
    const views = renderer.addViews(Paint, {
      create: () => log.push('create') && new pixi.Container(),
      update: (_, { color }) => log.push(`update ${color}`),
      destroy: () => log.push('destroy'),
      watch: [Other],
    })
    const frame = (change) => {
      change()
      world.update(0)
      return `${log.splice(0).join()} (${views.count}, ${views.synced})`
    }
    const e = world.spawn(Paint({ color: 1 }), Other)
    const first = frame(() => {})
    const view = views.get(e)
    return [
      first,
      frame(() => {}),
      frame(() => world.set(e, Paint, { color: 2 })),
      frame(() => [world.set(e, Other, { n: 1 }), world.set(e, Paint, { color: 3 })]),
      frame(() => world.set(e, Other, { n: 2 })),
      frame(() => [world.remove(e, Paint), world.add(e, Paint({ color: 4 }))]),
      view.destroyed,
      frame(() => world.disable(e)),
      frame(() => world.enable(e)),
      frame(() => world.destroy(world.spawn(Paint))),
      frame(() => world.destroy(e)),
    ]
  })
  expect(result).toEqual([
    'create,update 1 (1, 1)',
    ' (1, 0)',
    'update 2 (1, 1)',
    'update 3 (1, 1)',
    'update 3 (1, 1)',
    'destroy,create,update 4 (1, 1)',
    true,
    'destroy (0, 0)',
    'create,update 4 (1, 1)',
    ' (1, 0)',
    'destroy (0, 0)',
  ])
})

test('a view is updated when a watched component goes, by any way', async () => {
  const result = await run(async ({ start, component, tag, u32, pixi }) => {
    const { world, renderer } = await start()
    const Seen = tag('Seen')
    const Burning = component('Burning', { heat: u32 })
    const views = renderer.addViews(Seen, {
      create: () => new pixi.Container(),
      update(view, _, entity) {
        view.label = world.isEnabled(entity, Burning) ? 'hot' : 'cold'
      },
      watch: [Burning],
    })
    const [a, b, c] = world.spawnMany(3, Seen)
    const cold = world.snapshot()
    return [
      () => world.add(a, Burning),
      () => [world.remove(a, Burning), world.add(b, Burning)],
      () => world.disable(b, Burning),
      () => [world.enable(b, Burning), world.add(c, Burning)],
      () => [world.destroy(c), world.query(Burning).removeAll(Burning)],
      () => {},
      () => world.add(a, Burning),
      () => world.restore(cold),
    ].map((change) => {
      change()
      world.update(0)
      return `${views.get(a).label} ${views.get(b).label} ${views.synced}`
    })
  })
  expect(result).toEqual([
    'hot cold 3',
    'cold hot 2',
    'cold cold 1',
    'cold hot 2',
    'cold cold 1',
    'cold cold 0',
    'hot cold 1',
    'cold cold 3',
  ])
})

test('a click goes through a view that has faded out, as through a sprite', async () => {
  const picked = await run(async ({ start, tag, pixi }) => {
    const { world, renderer } = await start()
    const Seen = tag('Seen')
    const views = renderer.addViews(Seen, { create: () => new pixi.Graphics().rect(-16, -16, 32, 32).fill(0xffffff) })
    const entity = world.spawn(Seen)
    renderer.draw()
    return [1, 0].map((alpha) => {
      views.get(entity).alpha = alpha
      return renderer.pick(0, 0) === entity
    })
  })
  expect(picked).toEqual([true, false])
})

test('the views of a tag follow one entity going off as another comes on', async () => {
  const result = await run(async ({ start, tag, pixi }) => {
    const { world, renderer } = await start()
    const Seen = tag('Seen')
    const views = renderer.addViews(Seen, { create: () => new pixi.Container() })
    const [a, b] = [world.spawn(Seen), world.spawn(Seen)]
    renderer.draw()
    world.disable(a)
    renderer.draw()
    world.enable(a)
    world.disable(b)
    renderer.draw()
    return [views.get(a) !== undefined, views.get(b) !== undefined]
  })
  expect(result).toEqual([true, false])
})

test('a view takes the whole transform, or the position alone', async () => {
  const result = await run(async ({ start, tag, Transform, pixi }) => {
    const { world, renderer, colors } = await start()
    const [Turning, Upright] = [tag('Turning'), tag('Upright')]
    const bar = (color) => () => new pixi.Graphics().rect(0, -8, 64, 16).fill(color)
    renderer.addViews(Turning, { create: bar(0xff0000) })
    renderer.addViews(Upright, { create: bar(0x00ff00), follow: 'position' })
    world.spawn(Transform({ x: 1, y: -2, rotation: Math.PI / 2, scaleX: 2 }), Turning, Upright)
    return colors([1, 1.9], [1, 2.1], [2.9, -2], [3.1, -2])
  })
  expect(result).toEqual([RED, BLACK, GREEN, BLACK])
})

test('a view whose callback throws is reported once and costs no other view its update', async () => {
  const result = await run(async ({ start, component, u32, pixi }) => {
    const { world, renderer, errors } = await start()
    const Paint = component('Paint', { color: u32 })
    const views = renderer.addViews(Paint, {
      create: ({ color }) => (color === 1 ? undefined : new pixi.Container()),
      update(view, { color }) {
        if (color === 2) throw new Error('two')
        view.label = 'updated'
      },
    })
    const last = [1, 2, 3].map((color) => world.spawn(Paint({ color })))[2]
    renderer.draw()
    renderer.draw()
    return [views.get(last).label, errors.map((error) => error.split(' ')[0])]
  })
  expect(result).toEqual(['updated', ['INVALID_ARGUMENT', 'undefined']])
})

test('object and listener counts stay flat over 100,000 views made and destroyed', async () => {
  const { page, run } = await open()
  await run(async ({ start, component, u32, Transform, pixi }) => {
    const { world, renderer } = await start()
    const Paint = component('Paint', { color: u32 })
    const shared = new pixi.GraphicsContext().rect(0, 0, 1, 1).fill(0xffffff)
    const texture = new pixi.Texture({ source: pixi.Texture.WHITE.source, dynamic: true })
    const made = []
    renderer.addViews(Paint, {
      create(_, entity) {
        const view = new pixi.Container()
        if (entity % 100 === 0) view.addChild(new pixi.Graphics().rect(0, 0, 1, 1).fill(1), new pixi.Graphics(shared))
        if (entity % 100 === 1) view.addChild(new pixi.Sprite(texture))
        made.push(...[view, ...view.children, view.children[0]?.context ?? view].map((part) => new WeakRef(part)))
        return view
      },
    })
    const count = (container) => container.children.reduce((sum, child) => sum + count(child), 1)
    globalThis.churn = (rounds) => {
      for (let round = 0; round < rounds; round++) {
        world.spawnMany(10_000, Transform, Paint)
        renderer.draw()
        world.query(Paint).destroyAll()
        renderer.draw()
      }
      return [count(renderer.app.stage), shared.listenerCount('update'), texture.listenerCount('update')]
    }
    globalThis.survivors = () => made.filter((part) => part.deref()).length
  })
  const start = await page.evaluate(() => globalThis.churn(0))
  expect(await page.evaluate(() => globalThis.churn(10))).toEqual(start)
  await page.requestGC()
  // Pixi's own lists of recent work may hold on to a few of the last round.
  expect(await page.evaluate(() => globalThis.survivors())).toBeLessThan(500)
})

test('views and meshes are right after a restore and after a load, without help', async () => {
  const result = await run(async (kit) => {
    const { start, component, u32, Transform, Mesh, MeshVertices, pixi, save, load } = kit
    const { world, renderer, colors } = await start()
    const Paint = component('Paint', { color: u32 })
    renderer.addViews(Paint, {
      create: () => new pixi.Graphics().rect(-16, -16, 32, 32).fill(0xffffff),
      update(view, { color }) {
        view.tint = color
      },
    })
    const fill = (e, color) => {
      const vertices = world.buffer(e, MeshVertices)
      vertices.clear()
      for (const [x, y] of [
        [-1, -1],
        [1, -1],
        [0, 1],
      ])
        vertices.push({ x, y, color })
      return e
    }
    const view = (x, color) => world.spawn(Transform({ x, y: -2 }), Paint({ color }))
    const mesh = (x, color) => fill(world.spawn(Transform({ x, y: 2 }), Mesh, MeshVertices), color)
    const look = () => colors([-3, -2], [0, -2], [3, -2], [-3, 2], [0, 2], [3, 2])

    const [keptView, keptMesh, ...doomed] = [
      view(-3, 0xff0000),
      mesh(-3, 0xff0000),
      view(0, 0x00ff00),
      mesh(0, 0x00ff00),
    ]
    const [snapshot, bytes] = [world.snapshot(), save(world)]
    const shown = [look()]
    for (const back of [
      () => world.restore(snapshot),
      () => load(world, bytes, { types: [Paint, Transform, Mesh, MeshVertices] }),
    ]) {
      world.set(keptView, Paint, { color: 0x0000ff })
      fill(keptMesh, 0x0000ff)
      view(3, 0xff0000)
      mesh(3, 0xff0000)
      for (const entity of doomed) world.destroy(entity)
      shown.push(look())
      back()
      shown.push(look())
    }
    return shown
  })
  const saved = [RED, GREEN, BLACK, RED, GREEN, BLACK]
  const later = [BLUE, BLACK, RED, BLUE, BLACK, RED]
  expect(result).toEqual([saved, later, saved, later, saved])
})

test('views that a system sets up see its writes, follow a restore and stay out of the hash', async () => {
  const result = await run(async ({ start, component, u32, system, pixi }) => {
    const { world, renderer } = await start()
    const Paint = component('Paint', { color: u32 })
    const e = world.spawn(Paint)
    const snapshot = world.snapshot()
    const shown = []
    const options = { create: () => new pixi.Container(), update: (_, { color }) => shown.push(color) }
    const setup = () => renderer.addViews(Paint, options)
    const update = () => world.set(e, Paint, { color: world.get(e, Paint).color + 1 })
    world.addSystems(system({ name: 'paint', setup, update }))
    world.update(0)
    world.update(0)
    world.restore(snapshot)
    const hash = world.hash()
    renderer.draw()
    return [shown, world.hash() === hash]
  })
  expect(result).toEqual([[1, 2, 0], true])
})

test('an entity that reuses a slot within a frame gets a view and a mesh of its own', async () => {
  const result = await run(async ({ start, Mesh, MeshVertices, pixi, slotOf }) => {
    const { world, renderer, colors } = await start()
    const views = renderer.addViews(Mesh, { create: () => new pixi.Container() })
    const triangle = (color) =>
      MeshVertices(
        [
          [-1, -1],
          [1, -1],
          [0, 1],
        ].map(([x, y]) => ({ x, y, color })),
      )
    const first = world.spawn(Mesh({ alpha: 0.5 }), triangle(0xff0000))
    renderer.draw()
    const firstView = views.get(first)
    world.destroy(first)
    const second = world.spawn(Mesh, triangle(0x00ff00))
    const shown = colors([0, 0])
    const facts = [
      slotOf(first) === slotOf(second),
      firstView.destroyed,
      !views.get(first),
      renderer.pick(0, 0) === second,
    ]
    return [shown, facts, views.count]
  })
  expect(result).toEqual([[GREEN], [true, true, true, true], 1])
})

test('a mesh blends its vertex colours, and follows its indexes, tint and transform', async () => {
  const result = await run(async ({ start, Transform, Mesh, MeshVertices, MeshIndices }) => {
    const { world, colors, errors } = await start()
    const e = world.spawn(Mesh, MeshVertices, MeshIndices)
    const vertices = world.buffer(e, MeshVertices)
    for (const [x, y] of [
      [0, 0],
      [4, 0],
      [4, 4],
      [0, 4],
    ])
      vertices.push({ x, y, color: x ? 0x0000a0 : 0xa00000 })
    const indices = world.buffer(e, MeshIndices)
    for (const index of [0, 1, 2]) indices.push({ index })
    const look = () => colors([3, 1], [1, 3])
    const shown = [look()]
    indices.set(1, { index: 3 })
    shown.push(look())
    world.set(e, Mesh, { tint: 0xff0000 })
    shown.push(look())
    world.add(e, Transform({ x: 4, y: 4, rotation: Math.PI }))
    shown.push(look())
    vertices.removeAt(3)
    shown.push(look())
    world.remove(e, MeshIndices)
    shown.push(look())
    return { shown, errors }
  })
  expect(result.shown).toEqual([
    ['270079', BLACK],
    [BLACK, '770029'],
    [BLACK, '770000'],
    ['790000', BLACK],
    [BLACK, BLACK],
    [BLACK, '290000'],
  ])
  expect(result.errors).toEqual([expect.stringMatching(/^INVALID_MESH .*index 3 .* 3 MeshVertices/)])
})

test('only the meshes that changed reach the GPU, also after a restore, and those off the screen are culled', async () => {
  const result = await run(async ({ start, Mesh, MeshVertices }) => {
    const { world, renderer } = await start()
    const patches = Array.from({ length: 100 }, (_, i) => {
      const e = world.spawn(Mesh, MeshVertices)
      for (const [x, y] of [
        [0, 0],
        [0.5, 0],
        [0, 1],
      ])
        world.buffer(e, MeshVertices).push({ x: x + i + 0.1, y })
      return e
    })
    const { gl } = renderer.app.renderer
    let uploads = 0
    for (const name of ['bufferData', 'bufferSubData']) {
      const original = gl[name].bind(gl)
      gl[name] = (target, ...rest) => {
        if (target === gl.ARRAY_BUFFER) uploads++
        original(target, ...rest)
      }
    }
    const frame = (change) => {
      uploads = 0
      change()
      world.update(0)
      return [renderer.stats.meshes, renderer.stats.meshUploads, uploads]
    }
    const snapshot = world.snapshot()
    return [
      frame(() => {}),
      frame(() => {}),
      frame(() => world.buffer(patches[2], MeshVertices).mutColumn('color').fill(0xff)),
      frame(() => world.set(patches[2], Mesh, { alpha: 0.5 })),
      frame(() => world.restore(snapshot)),
    ]
  })
  expect(result).toEqual([
    [5, 100, 5],
    [5, 0, 0],
    [5, 1, 1],
    [5, 0, 0],
    [5, 1, 1],
  ])
})
