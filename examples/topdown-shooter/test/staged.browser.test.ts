import { fileURLToPath } from 'node:url'
import type { Page } from 'playwright-core'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { launchChromium, openPage } from '../../../test/chromium.ts'
import { serveSource } from '../../../test/serve.ts'
import { type Playback, record, THREADED_HORDE } from './recorded-run.ts'

const server = await serveSource(fileURLToPath(new URL('..', import.meta.url)), {
  server: { hmr: false },
  optimizeDeps: { entries: ['test/page/index.html'] },
})
const browser = await launchChromium()
afterAll(() => Promise.all([browser.close(), server.close()]))

async function open(): Promise<Page> {
  const { page, errors } = await openPage(browser, `${server.url}test/page/`, { viewport: { width: 320, height: 200 } })
  onTestFinished(async () => {
    await page.close()
    expect(errors).toEqual([])
  })
  await page.waitForFunction(() => globalThis.shooter)
  return page
}

describe.each([0, THREADED_HORDE])('a run of 3,600 steps with horde %d that was recorded in Node', (horde) => {
  let original: ReturnType<typeof record> | undefined

  test.each<Playback>([
    { fps: 30, workers: 1 },
    { fps: 60, workers: 0 },
    { fps: 144, workers: 1, reload: true },
  ])('ends in the same hash in Chromium with %j', { timeout: 360_000 }, async (playback) => {
    original ??= record(horde)
    const page = await open()
    const { outcome, workerRows } = await page.evaluate(
      (given) => shooter.playBack(given.horde, given.recording, given.playback),
      { horde, recording: original.recording, playback },
    )
    expect(outcome).toEqual(original.outcome)
    expect(workerRows > 0).toBe(horde > 0 && playback.workers > 0)
  })
})

test.each([30, 60, 144])('at %d frames a second, the camera eases after the player at rate 4', async (fps) => {
  const page = await open()
  const left = await page.evaluate(async (fps) => {
    const { game, camera, placePlayer } = await shooter.stage()
    placePlayer(10)
    game.world.update(1 / 30)
    const gap = 10 - camera.x
    for (let frame = 0; frame < fps / 2; frame++) game.world.update(1 / fps)
    return (10 - camera.x) / gap
  }, fps)
  expect(left).toBeCloseTo(Math.exp(-4 * 0.5), 4)
})

test('a shotgun blast, its ten hits and the explosion each sound once, and nothing does when muted', async () => {
  const page = await open()
  const staged = await page.evaluateHandle(async () => {
    const { start } = AudioBufferSourceNode.prototype
    const lengths: number[] = []
    AudioBufferSourceNode.prototype.start = function (this: AudioBufferSourceNode) {
      lengths.push(this.buffer?.length ?? 0)
      start.call(this)
    }
    const stage = await shooter.stage()
    /** Fires, and gives the lengths of the sounds that this starts. */
    async function fire() {
      await new Promise((resolve) => setTimeout(resolve, 100))
      stage.game.input.tap('KeyJ')
      stage.game.world.update(3 / 60)
      return lengths.splice(0)
    }
    return { ...stage, fire }
  })
  // The first key opens the audio device.
  await page.keyboard.press('KeyQ')
  await expect.poll(() => staged.evaluate(({ fire }) => fire()), { timeout: 60_000 }).toHaveLength(1)
  const kill = () => staged.evaluate(({ placeEnemy, fire }) => placeEnemy(1.6) && fire())
  const heard = await kill()
  expect([heard.length, new Set(heard).size]).toEqual([3, 3])
  await staged.evaluate(({ sound }) => Object.assign(sound, { muted: true }))
  expect(await kill()).toEqual([])
})
