import { onTestFinished } from 'vitest'
import { launchChromium } from '../scripts/chromium.mjs'

export { findChromium, launchChromium } from '../scripts/chromium.mjs'

/** Opens a page, and collects its console errors and uncaught exceptions in `errors`. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 }, ...options })
  const errors = []
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  page.on('pageerror', (error) => errors.push(String(error.stack ?? error)))
  await page.goto(url)
  return { page, errors }
}

/** Opens a page in a browser that has no WebGL, and that closes with the test. */
export async function openWithoutWebGL(url) {
  const browser = await launchChromium(['--disable-3d-apis'])
  onTestFinished(() => browser.close())
  return openPage(browser, url)
}
