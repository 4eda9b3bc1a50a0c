import { expect, test } from 'vitest'
import { usePage } from './page.ts'

const pages = usePage()

/** A page with a game that asks for some keys. `step()` runs one fixed step and tells what it saw. */
async function game(options = {}) {
  const { page, run } = await pages.open(options)
  await run(async ({ start, inputOf, system, FixedStep }) => {
    const { world, renderer } = await start()
    const input = inputOf(world)
    const codes = ['KeyW', 'KeyR', 'Space', 'ArrowDown', 'MouseLeft', 'MouseRight']
    let seen = {}
    const update = () => {
      const those = (ask) => codes.filter((code) => input[ask](code)).join()
      const { x, y, screenX, dragX, dragY, wheel } = input.pointer
      const pointer = { x, y, screenX, dragX, dragY, wheel }
      seen = { held: those('held'), pressed: those('pressed'), released: those('released'), ...pointer }
    }
    world.addSystems(system({ name: 'watch', group: FixedStep, update }))
    const step = () => {
      world.runGroup(FixedStep)
      return seen
    }
    step()
    const prevented = []
    for (const type of ['keydown', 'contextmenu', 'wheel']) {
      addEventListener(type, (event) => event.defaultPrevented && prevented.push(event.code ?? type))
    }
    Object.assign(globalThis, { renderer, step, prevented })
  })
  const step = () => page.evaluate(() => globalThis.step())
  return { page, step, prevented: () => page.evaluate(() => globalThis.prevented) }
}

test('a key tapped and released between two fixed steps is seen by exactly one', async () => {
  const { page, step } = await game()
  await page.keyboard.press('KeyW')
  expect(await step()).toMatchObject({ held: 'KeyW', pressed: 'KeyW', released: 'KeyW' })
  expect(await step()).toMatchObject({ held: '', pressed: '', released: '' })
})

test('keys are read by position, a repeat is no press, and losing focus releases them', async () => {
  const { page, step } = await game()
  await page.evaluate(() => dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyW', key: 'Z' })))
  expect(await step()).toMatchObject({ pressed: 'KeyW' })
  const repeat = () => page.evaluate(() => dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyW', repeat: true })))
  await repeat()
  expect(await step()).toMatchObject({ held: 'KeyW', pressed: '' })
  await page.evaluate(() => dispatchEvent(new Event('blur')))
  await repeat()
  expect(await step()).toMatchObject({ held: '', pressed: '', released: 'KeyW' })
})

test('typing in a field or a marked panel is not input, but a slider keeps only its own keys', async () => {
  const { page, step, prevented } = await game()
  await page.evaluate(() => {
    const form = document.body.appendChild(document.createElement('div'))
    form.innerHTML = '<input id="text"><p data-shoal-ui><button id="tool"></button></p><input id="slider" type="range">'
    form.appendChild(document.createElement('p')).attachShadow({ mode: 'open' }).innerHTML = '<textarea id="hidden">'
  })
  await page.keyboard.down('KeyR')
  for (const id of ['#text', '#tool', '#hidden']) {
    await page.focus(id)
    await page.keyboard.type('w ')
  }
  await page.keyboard.up('KeyR')
  expect(await page.inputValue('#text')).toBe('w ')
  expect(await step()).toMatchObject({ pressed: 'KeyR', released: 'KeyR' })
  await page.focus('#slider')
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('KeyW')
  expect(await step()).toMatchObject({ pressed: 'KeyW' })
  expect(await prevented()).toEqual(['KeyR', 'KeyW'])
})

test('the browser keeps its shortcuts and the keys that the game does not use', async () => {
  const { page, step, prevented } = await game()
  for (const keys of ['Control+KeyR', 'Meta+KeyR', 'ArrowUp', 'ArrowDown', 'Space']) await page.keyboard.press(keys)
  expect(await step()).toMatchObject({ pressed: 'Space,ArrowDown' })
  expect(await prevented()).toEqual(['ArrowDown', 'Space'])
})

test('the mouse gives buttons, drags and the wheel, on the screen and in the world, at any pixel ratio', async () => {
  const { page, step, prevented } = await game({ deviceScaleFactor: 2 })
  await page.mouse.move(140, 60)
  await page.mouse.down()
  await page.mouse.move(150, 80)
  await page.mouse.down({ button: 'right' })
  expect(await step()).toMatchObject({ pressed: 'MouseLeft', x: 2, y: -2, screenX: 140, dragX: 0 })
  expect(await step()).toMatchObject({ held: 'MouseLeft,MouseRight', x: 2.5, y: -1, dragX: 10, dragY: 20 })
  await page.mouse.up()
  await page.mouse.up({ button: 'right' })
  expect(await step()).toMatchObject({ released: 'MouseLeft,MouseRight', dragX: 0 })
  await page.evaluate(() =>
    globalThis.renderer.canvas.dispatchEvent(
      new WheelEvent('wheel', { deltaY: 3, deltaMode: 1, clientX: 150, clientY: 80, bubbles: true, cancelable: true }),
    ),
  )
  expect(await step()).toMatchObject({ wheel: 99 })
  expect(await prevented()).toEqual(['contextmenu', 'wheel'])

  await page.evaluate(() => {
    globalThis.renderer.camera.x = 10
    globalThis.renderer.draw()
  })
  expect(await step()).toMatchObject({ x: 12.5, screenX: 150, wheel: 0 })
})

test('a click on an element over the canvas is not input, but a drag that ends there is released', async () => {
  const { page, step } = await game()
  await page.evaluate(() => {
    const cover = document.body.appendChild(document.createElement('div'))
    cover.style.cssText = 'position: fixed; inset: 0 100px 0 0'
  })
  await page.mouse.move(50, 50)
  await page.mouse.down()
  await page.mouse.move(150, 50)
  await page.mouse.up()
  expect(await step()).toMatchObject({ pressed: '' })
  await page.mouse.down()
  await page.mouse.move(50, 50)
  await page.mouse.up()
  expect(await step()).toMatchObject({ pressed: 'MouseLeft' })
  expect(await step()).toMatchObject({ released: 'MouseLeft', held: '', dragX: -100 })
})

test('one finger is the left button, and two fingers pan and zoom', async () => {
  const { page, step } = await game({ hasTouch: true })
  await page.touchscreen.tap(140, 60)
  expect(await step()).toMatchObject({ pressed: 'MouseLeft', released: 'MouseLeft', x: 2, y: -2, dragX: 0 })

  const session = await page.context().newCDPSession(page)
  const touch = (type, ...xs) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ x, y: 100, id })) })
  await touch('touchStart', 60)
  await touch('touchStart', 60, 100)
  await step()
  await touch('touchMove', 60, 140)
  await page.evaluate(() => globalThis.kit.frames(2))
  const seen = await step()
  expect(seen).toMatchObject({ held: '', dragX: 20, screenX: 100 })
  expect(Math.exp(-seen.wheel / 500)).toBeCloseTo(2)
})
