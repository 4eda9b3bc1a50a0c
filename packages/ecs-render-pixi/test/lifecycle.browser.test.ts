import { expect, test } from 'vitest'
import { usePage } from './page.ts'

const { run, open } = usePage()

test('losing and restoring the GL context twice gives the same picture', async () => {
  const result = await run(async (kit) => {
    const { start, Transform, Sprite, Mesh, MeshVertices, frameId, drawAtlas, solid, tag, pixi, pixels, frames } = kit
    const { world, renderer, errors, colors } = await start({
      autoUpdate: true,
      atlases: [drawAtlas({ a: solid('#f00') })],
    })
    const Label = tag('Label')
    renderer.addFloor(solid('#333'))
    renderer.addViews(Label, { create: () => new pixi.Text({ text: 'Shoal', style: { fill: 0xffff00 } }) })
    world.spawn(Transform({ x: -3 }), Sprite({ frame: frameId('a') }), Label)
    const mesh = world.spawn(Mesh, MeshVertices)
    for (const [x, y] of [
      [2, -1],
      [4, -1],
      [3, 1],
    ])
      world.buffer(mesh, MeshVertices).push({ x, y, color: 0xff })
    const picture = () => `${colors([-3.2, -0.2], [3, 0], [0, 4])} ${pixels(renderer.canvas).data.join()}`
    const first = picture()

    const lose = renderer.app.renderer.gl.getExtension('WEBGL_lose_context')
    const next = (type) => new Promise((resolve) => renderer.canvas.addEventListener(type, resolve, { once: true }))
    const same = []
    for (let i = 0; i < 2; i++) {
      const lost = next('webglcontextlost')
      lose.loseContext()
      await lost
      await frames(3)
      const restored = next('webglcontextrestored')
      lose.restoreContext()
      await restored
      same.push(picture() === first)
    }
    return [first.split(' ')[0], same, errors]
  })
  expect(result).toEqual(['ff0000,0000ff,333333', [true, true], []])
})

test('disposing before the start has finished, then starting again, leaves one working canvas', async () => {
  const result = await run(async ({ start, startRenderer, rendererOf, World, Transform, Sprite, frames }) => {
    const world = new World()
    world.spawn(Transform, Sprite)
    const early = startRenderer(world)
    early.dispose()
    const between = [rendererOf(world), document.querySelectorAll('canvas').length]
    const { renderer, colors, errors } = await start({ autoUpdate: true }, world)
    await early.ready
    await frames(3)
    return [between, rendererOf(world) === renderer, document.querySelectorAll('canvas').length, colors([0, 0]), errors]
  })
  expect(result).toEqual([[undefined, 0], true, 1, ['ffffff'], []])
})

test('a start that the world refuses leaves nothing on the page', async () => {
  const result = await run(async ({ startRenderer, rendererOf, World, tag, system, codeOf }) => {
    const worlds = [new World(), new World().addSystems(system({ name: 'render.draw', update() {} }))]
    worlds[0].spawn(tag('Mesh'))
    const codes = worlds.map((world) => codeOf(() => startRenderer(world)))
    return [codes, worlds.some(rendererOf), document.querySelectorAll('canvas').length]
  })
  expect(result).toEqual([['DUPLICATE_NAME', 'DUPLICATE_NAME'], false, 0])
})

test('disposing the world frees the canvas, the loop and every listener, also from within a frame', async () => {
  const { page, run } = await open()
  const session = await page.context().newCDPSession(page)
  const listeners = async () => {
    const types = []
    for (const expression of ['window', 'document']) {
      const { result } = await session.send('Runtime.evaluate', { expression })
      const found = await session.send('DOMDebugger.getEventListeners', { objectId: result.objectId })
      types.push(...found.listeners.map(({ type }) => type))
    }
    return types
  }
  const before = await listeners()
  const result = await run(async ({ start, Transform, Sprite, frames, until, rendererOf, codeOf, system }) => {
    const results = []
    for (const from of ['outside', 'listener', 'system']) {
      const { world, renderer, errors } = await start({ autoUpdate: true })
      world.spawn(Transform, Sprite)
      let updates = 0
      world.addSystems(system({ name: 'count', update: () => void updates++ }))
      await until(() => updates > 1)
      if (from === 'outside') world.dispose()
      else if (from === 'listener') renderer.onFrame(() => renderer.dispose())
      else world.addSystems(system({ name: 'quit', update: () => renderer.dispose() }))
      await until(() => !rendererOf(world))
      updates = 0
      await frames(3)
      renderer.dispose()
      results.push([updates, document.querySelectorAll('canvas').length, codeOf(() => renderer.draw()), errors])
    }
    return results
  })
  expect(result).toEqual(Array(3).fill([0, 0, 'DISPOSED', []]))
  expect(await listeners()).toEqual(before)
})

test('a draw from within a draw is refused, and the next one works', async () => {
  const result = await run(async ({ start, codeOf }) => {
    const { renderer } = await start()
    const codes = []
    renderer.onFrame(() => codes.push(codeOf(() => renderer.draw())))
    renderer.draw()
    renderer.draw()
    return codes
  })
  expect(result).toEqual(['INVALID_ARGUMENT', 'INVALID_ARGUMENT'])
})

test('the user’s application is drawn in, but neither taken over nor destroyed', async () => {
  const result = await run(
    async ({ start, Transform, Sprite, pixi, until, pixels, hexAt, codeOf, startRenderer, World }) => {
      const app = new pixi.Application()
      const early = codeOf(() => startRenderer(new World(), { app }))
      await app.init({ width: 120, height: 80, background: 0x0000ff })
      document.body.append(app.canvas)
      const own = app.stage.addChild(new pixi.Graphics().rect(0, 0, 10, 10).fill(0x00ff00))
      const tickers = app.ticker.count
      const { world, renderer, colors } = await start({ app, autoUpdate: true })
      world.spawn(Transform, Sprite({ tint: 0xff0000 }))
      await until(() => world.time.tick > 0)
      const during = colors([0, 0], [-2.9, -1.9], [2, 0])
      renderer.dispose()
      app.render()
      const after = [
        [60, 40],
        [2, 2],
      ].map(([x, y]) => hexAt(pixels(app.canvas), x, y))
      const intact = [
        app.canvas.isConnected,
        app.ticker.started,
        app.ticker.count === tickers,
        app.stage.children[0] === own,
      ]
      return { early, during, after, intact, size: [app.canvas.width, app.canvas.height, app.stage.children.length] }
    },
  )
  expect(result).toEqual({
    early: 'RENDERER_START',
    during: ['ff0000', '00ff00', '0000ff'],
    after: ['0000ff', '00ff00'],
    intact: [true, true, true, true],
    size: [120, 80, 1],
  })
})

test('the user’s application may be destroyed before the world is', async () => {
  const result = await run(async ({ oneOfEach, pixi, World, codeOf }) => {
    const [app, world] = [new pixi.Application(), new World()]
    await app.init({ width: 200, height: 200 })
    const { errors } = await oneOfEach({ app }, world)
    app.destroy(true, { children: true })
    return [codeOf(() => world.dispose()), errors]
  })
  expect(result).toEqual(['no error', []])
})

test('two renderers share an atlas, and one outlives the other', async () => {
  const result = await run(async ({ start, Transform, Sprite, frameId, drawAtlas, solid }) => {
    const atlases = [drawAtlas({ a: solid('#f00') })]
    const both = [await start({ atlases }), await start({ atlases })]
    for (const { world } of both) world.spawn(Transform, Sprite({ frame: frameId('a') }))
    const shown = both.flatMap(({ colors }) => colors([0, 0]))
    both[0].world.dispose()
    return [...shown, ...both[1].colors([0, 0])]
  })
  expect(result).toEqual(['ff0000', 'ff0000', 'ff0000'])
})

test.each([1, 1.5, 3])('the canvas follows the window at pixel ratio %d', async (ratio) => {
  const { page, run } = await open({ deviceScaleFactor: ratio })
  await run(async ({ start, Transform, Sprite }) => {
    globalThis.game = await start({ autoUpdate: true })
    globalThis.game.world.spawn(Transform({ x: 2 }), Sprite)
  })
  await page.setViewportSize({ width: 300, height: 120 })
  await page.waitForFunction(() => globalThis.game.renderer.camera.width === 300)
  const result = await page.evaluate(() => {
    const { colors, renderer } = globalThis.game
    const { scrollWidth, scrollHeight } = document.documentElement
    return [colors([2.45, 0], [2.55, 0]), renderer.canvas.width, renderer.canvas.height, scrollWidth, scrollHeight]
  })
  expect(result).toEqual([['ffffff', '000000'], 300 * ratio, 120 * ratio, 300, 120])
})

test('the canvas fills a parent, shrinks with it, and does not grow one that has no height', async () => {
  const { run } = await open({ deviceScaleFactor: 2 })
  const result = await run(async ({ start, until, frames }) => {
    const parent = document.body.appendChild(document.createElement('div'))
    parent.style.cssText = 'width: 150px; height: 100px'
    const { renderer } = await start({ parent, autoUpdate: true })
    await until(() => renderer.canvas.width === 300)
    parent.style.cssText = 'width: 50px; height: 40px'
    await until(() => renderer.canvas.width === 100)
    const small = renderer.canvas.height
    parent.style.cssText = 'width: 50px'
    await frames(10)
    return [small, parent.clientHeight]
  })
  expect(result).toEqual([80, 150])
})

test('a system that throws in every frame is logged once, and frames go on being run and drawn', async () => {
  const { run, errors } = await open()
  const result = await run(async ({ start, system, until, Transform, Sprite }) => {
    const { world, renderer } = await start({ autoUpdate: true, onError: undefined })
    let runs = 0
    const update = () => {
      throw new Error(`failure ${runs++}`)
    }
    world.addSystems(system({ name: 'faulty', update }))
    world.spawn(Transform, Sprite)
    await until(() => runs > 10)
    return renderer.stats.sprites
  })
  expect(result).toBe(1)
  expect(errors.splice(0)).toEqual([expect.stringContaining('faulty')])
})

test('a paused world stands still but is drawn, and time scale and long frames shape dt', async () => {
  const result = await run(async ({ start, system, until, frames, Transform, Sprite, codeOf }) => {
    const { world, renderer } = await start({ autoUpdate: true })
    const [given, real] = [[], []]
    world.addSystems(system({ name: 'watch', update: ({ dt }) => void given.push(dt) }))
    renderer.paused = true
    world.spawn(Transform, Sprite)
    await frames(3)
    const paused = [given.length, renderer.stats.sprites]

    renderer.paused = false
    renderer.timeScale = 0.5
    renderer.onFrame((dt) => real.push(dt))
    await until(() => given.length > 2)
    const scaled = given.every((dt, i) => dt === real[i] / 2) && given.some((dt) => dt > 0)

    const { ticker } = renderer.app
    ticker.stop()
    ticker.update(ticker.lastTime + 600_000)
    document.dispatchEvent(new Event('visibilitychange'))
    ticker.update(ticker.lastTime + 600_000)
    return [paused, scaled, real.slice(-2), codeOf(() => Object.assign(renderer, { timeScale: -1 }))]
  })
  expect(result).toEqual([[0, 1], true, [0.25, 0], 'INVALID_ARGUMENT'])
})

test('a world has the same hash with and without a renderer', async () => {
  const [bare, drawn] = await run(async (kit) => {
    const { start, World, Transform, LocalTransform, Interpolated, Sprite, SpriteAnimation, Mesh, MeshVertices } = kit
    const { system, FixedStep, mut, transform2d, prefab, children, pixi } = kit
    const hashes = []
    for (const rendered of [false, true]) {
      const world = new World({ seed: 5 }).use(transform2d())
      const movers = world.query(mut(Transform)).with(Interpolated)
      const update = () => {
        world.spawn(
          prefab(
            Transform,
            Interpolated,
            Sprite,
            SpriteAnimation,
            children(prefab(Transform, LocalTransform({ x: 1 }), Sprite)),
          ),
        )
        world.spawn(Mesh, MeshVertices)
        movers.each((transform) => {
          transform.x += world.random.next()
        })
      }
      world.addSystems(system({ name: 'play', group: FixedStep, update }))
      if (rendered) {
        const { renderer } = await start({}, world)
        renderer.addViews(Sprite, { create: () => new pixi.Container() })
        renderer.camera.follow(Sprite, { rate: 4 })
      }
      for (let i = 0; i < 20; i++) world.update(0.013)
      hashes.push(world.hash())
    }
    return hashes
  })
  expect(drawn).toBe(bare)
})
