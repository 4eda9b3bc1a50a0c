import { ShoalError } from '@shoaljs/ecs-core'
import { Application, type ApplicationOptions, RendererType } from 'pixi.js'

/** The Pixi application and canvas that a renderer draws on: its own, or the user's. */
export interface Surface {
  readonly app: Application
  readonly canvas: HTMLCanvasElement
  readonly ready: Promise<void>
  /** The size in CSS pixels. */
  measure(): { width: number; height: number }
  /** Puts the frame on the canvas, if that is the renderer's job. */
  present(): void
  dispose(): void
}

const NEEDS = 'Sprites and meshes need WebGL or WebGPU.'

/** The user's application: drawn, sized and destroyed by its owner. */
export function borrowSurface(app: Application): Surface {
  if (!app?.renderer) {
    throw new ShoalError('RENDERER_START', 'startRenderer() got an app that is not running. Await app.init() first.')
  }
  if (app.renderer.type === RendererType.CANVAS) {
    throw new ShoalError('RENDERER_START', `startRenderer() got an app with Pixi's canvas renderer. ${NEEDS}`)
  }
  let { width, height } = app.screen
  return {
    app,
    canvas: app.canvas,
    ready: Promise.resolve(),
    measure() {
      if (app.renderer) ({ width, height } = app.screen)
      return { width, height }
    },
    present() {},
    dispose() {},
  }
}

/** A new application, whose canvas fills `parent`, or else the window. */
export function createSurface(parent: HTMLElement | undefined, options: Partial<ApplicationOptions>): Surface {
  const canvas = document.createElement('canvas')
  // The page lays the canvas out and its pixels follow. `contain` keeps their number from feeding back into the layout.
  const fill = { display: 'block', width: '100%', height: '100%', touchAction: 'none' }
  const contained = { contain: 'size', containIntrinsicSize: '300px 150px', aspectRatio: 'auto' }
  Object.assign(canvas.style, fill, contained, !parent && { position: 'fixed', inset: '0' })
  // First in the body, so that any positioned element lies over it.
  if (parent) parent.append(canvas)
  else document.body.prepend(canvas)

  // Read from the layout only when it changes: reading forces one.
  const size = { width: 1, height: 1 }
  const readSize = () => {
    size.width = canvas.clientWidth || size.width
    size.height = canvas.clientHeight || size.height
  }
  readSize()
  const observer = new ResizeObserver(readSize)
  observer.observe(canvas)

  const app = new Application()
  const applied = { width: 0, height: 0, resolution: 0 }
  let running = false
  let disposed = false
  const destroy = () => app.destroy({ removeView: true, releaseGlobalResources: false })
  const settings: Partial<ApplicationOptions> = { preference: ['webgl', 'webgpu'], ...options }
  const start = async () => {
    await app.init({ ...settings, canvas, autoStart: false, autoDensity: false, sharedTicker: false })
    if (disposed) return destroy()
    running = true
    if (app.renderer.type === RendererType.CANVAS) throw new Error('only its canvas renderer is available')
    app.ticker.remove(app.render, app)
    app.ticker.start()
  }
  const ready = start().catch((cause) => {
    if (disposed) return
    const fix = `${NEEDS} Under a strict Content Security Policy, import 'pixi.js/unsafe-eval' first.`
    throw new ShoalError('RENDERER_START', `startRenderer() could not start Pixi (${cause?.message}). ${fix}`, {
      cause,
    })
  })

  return {
    app,
    canvas,
    ready,
    measure: () => size,
    present() {
      const resolution = options.resolution ?? window.devicePixelRatio
      if (size.width !== applied.width || size.height !== applied.height || resolution !== applied.resolution) {
        Object.assign(applied, size, { resolution })
        app.renderer.resize(size.width, size.height, resolution)
      }
      app.render()
    },
    dispose() {
      disposed = true
      observer.disconnect()
      canvas.remove()
      if (running) destroy()
    },
  }
}
