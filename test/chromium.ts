import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

/** The browser named by `CHROMIUM`, or else the first one on `PATH`. */
export function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM
  for (const name of ['chromium', 'chromium-browser', 'google-chrome', 'chrome']) {
    for (const folder of (process.env.PATH ?? '').split(delimiter)) {
      if (existsSync(join(folder, name))) return join(folder, name)
    }
  }
  throw new Error('No Chromium on PATH. Install it, or set CHROMIUM to the path of the browser.')
}

/** Starts a headless Chromium that makes no connections of its own. */
export function launchChromium() {
  return chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  })
}

/** Opens a page, and collects its console errors and uncaught exceptions in `errors`. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 }, ...options })
  const errors = []
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  page.on('pageerror', (error) => errors.push(String(error.stack ?? error)))
  await page.goto(url)
  return { page, errors }
}
