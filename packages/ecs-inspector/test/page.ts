import { fileURLToPath } from 'node:url'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { launchChromium, openPage } from '../../../test/chromium.ts'
import { serveBuild } from '../../../test/serve.ts'

/** No inline style or script, no generated code, and no string taken as markup. */
export const STRICT = "default-src 'none'; script-src 'self'; img-src data:; require-trusted-types-for 'script'"

/** Waits until what `read` gives meets an expectation. */
export const soon = (read) => expect.poll(read, { timeout: 30_000, interval: 30 })

/** Ways to the parts of the inspector on a page. */
export function partsOf(page) {
  const panel = page.getByRole('region', { name: 'Inspector', exact: true })
  const rows = panel.getByRole('listbox').getByRole('option')
  return {
    panel,
    rows,
    title: panel.locator('h2'),
    field: (label) => panel.getByLabel(label, { exact: true }),
    click: (name) => panel.getByRole('button', { name, exact: true }).click(),
    tab: (name) => panel.getByRole('tab', { name }).click(),
    select: (text) => rows.filter({ hasText: text }).click(),
    problems: () => panel.getByRole('alert').allTextContents(),
    tick: async () => Number((await panel.locator('.tick').textContent()).replace(/\D/g, '')),
    /** Waits for some of the page's frames, and at least as long as the panel takes to refresh. */
    frames: (count = 10) =>
      page.evaluate(async (count) => {
        const end = performance.now() + 250
        for (let i = 0; i < count || performance.now() < end; i++) await new Promise(requestAnimationFrame)
      }, count),
  }
}

/**
 * Serves the test page to a test file, and gives a function that opens it. `prepare` runs in the page with its kit,
 * and returns the inspector's options. A test fails if it leaves an error on the console.
 */
export function usePage(headers = {}) {
  let server: Awaited<ReturnType<typeof serveBuild>>
  let browser: Awaited<ReturnType<typeof launchChromium>>

  beforeAll(async () => {
    server = await serveBuild(fileURLToPath(new URL('page', import.meta.url)), { preview: { headers } })
    browser = await launchChromium()
  })
  afterAll(async () => {
    await browser?.close()
    await server?.close()
  })

  return async (prepare = (_) => ({}), { open = true } = {}) => {
    const { page, errors } = await openPage(browser, server.url, { viewport: { width: 900, height: 800 } })
    onTestFinished(async () => {
      await page.close()
      expect(errors).toEqual([])
    })
    const kit = await page.evaluateHandle(() => globalThis.kit)
    // Before there is an inspector, core has tried once whether it may generate code.
    if (errors[0]?.includes('TrustedScript')) errors.shift()
    await page.evaluate(
      ([kit, options]) => {
        kit.inspector = kit.addInspector(kit.world, options)
      },
      [kit, await page.evaluateHandle(prepare, kit)],
    )
    if (open) await page.keyboard.press('Backquote')
    return { page, run: (work) => page.evaluate(work, kit), ...partsOf(page) }
  }
}
