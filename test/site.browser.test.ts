import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { serveSite } from '../scripts/site/serve.mjs'
import { buildSite } from '../scripts/site/site.mjs'
import { launchChromium, openPage } from './chromium.ts'

const root = fileURLToPath(new URL('..', import.meta.url))
const site = process.env.SITE ? resolve(process.env.SITE) : mkdtempSync(join(tmpdir(), 'shoal-site-'))
const patience = { timeout: 60_000 }
let server: Awaited<ReturnType<typeof serveSite>>
let browser: Browser

beforeAll(async () => {
  if (!process.env.SITE) expect(await buildSite(root, site)).toEqual([])
  server = await serveSite(site, { base: '/some/folder/' })
  browser = await launchChromium()
}, 600_000)

afterAll(async () => {
  await browser?.close()
  await server?.close()
  if (!process.env.SITE) rmSync(site, { recursive: true, force: true })
})

async function open(path, options) {
  const { page, errors } = await openPage(browser, server.url + path, options)
  page.setDefaultTimeout(patience.timeout)
  onTestFinished(async () => {
    await page.close()
    expect(errors).toEqual([])
  })
  return page
}

const textOf = (page, selector) => expect.poll(() => page.innerText(selector), patience)

test('search finds a page, a heading and an export', async () => {
  const page = await open('')
  for (const [words, result, address] of [
    ['determinism', 'Determinism', 'manual/determinism.html'],
    ['change filters', 'Reacting to changes.Change filters', 'manual/reactive.html#change-filters'],
    ['world.spawnMany', '@shoaljs/ecs-core.World.spawnMany', 'reference/ecs-core/World.html#spawnmany'],
    ['startRenderer', '@shoaljs/ecs-render-pixi.startRenderer', 'reference/ecs-render-pixi/startRenderer.html'],
  ]) {
    await page.waitForFunction(() => window.searchData)
    await page.click('#tsd-search-trigger')
    await page.fill('#tsd-search-input', words)
    await textOf(page, '#tsd-search-results a .text').toBe(result)
    await page.click('#tsd-search-results a')
    await page.waitForURL(server.url + address)
  }
})

test("a component's page lists its fields with their defaults", async () => {
  const page = await open('reference/ecs-physics2d/Collider.html')
  expect(await page.textContent('tr:has(code:text-is("radius"))')).toContain('f32(0.5)')
})

test('on a phone the menu leads through the manual, and no page of it is wider than the screen', async () => {
  const page = await open('', { viewport: { width: 360, height: 700 } })
  await page.click('#tsd-toolbar-menu-trigger')
  await page.click('.site-map a:text-is("Tutorial")')
  await page.waitForURL('**/manual/tutorial.html')

  const manual = readdirSync(join(site, 'manual')).map((name) => `manual/${name}`)
  for (const path of ['index.html', 'reference/ecs-core/World.html', ...manual]) {
    await page.goto(server.url + path)
    await page.waitForSelector('.col-content')
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(360)
  }
})

test('the shooter plays from the front page, and its horde falls back to one thread', async () => {
  const page = await open('')
  await page.click('[aria-label="Play: Top-down shooter"]')
  await textOf(page, '#weapon').toMatch(/pistol/i)
  await page.keyboard.press('KeyQ')
  await textOf(page, '#weapon').toMatch(/shotgun/i)
  await page.goto(`${page.url()}?horde=1000`)
  await textOf(page, '#mode').toContain('simd')
})

test('the arena plays without a server', async () => {
  const page = await open('examples/arena.html')
  await page.click('.play a')
  await textOf(page, '#players').toBe('1')
  await textOf(page, '#enemies').not.toBe('0')
})

test.each(['hexmap', 'movers', 'spawner', 'start', 'canvas', 'tutorial'])(
  '%s starts without an error',
  async (name) => {
    const page = await open(`play/${name}/`)
    await page.waitForSelector('canvas')
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))))
    expect(await page.locator('canvas').first().boundingBox()).toMatchObject({ height: 600 })
  },
)
