// Strokes of the one style that all the art has: flat plates with a dark outline, and soft lights.

export type Context = CanvasRenderingContext2D
type Stops = Record<number, string>

const OUTLINE = '#070814'

/** Fills and outlines a shape, which is given as SVG path data in world units. */
export function plate(context: Context, path: string, fill: string | CanvasGradient): void {
  const shape = new Path2D(path)
  Object.assign(context, { fillStyle: fill, strokeStyle: OUTLINE, lineWidth: 0.09, lineJoin: 'round' })
  context.stroke(shape)
  context.fill(shape)
}

/** Fills a shape, with no outline. */
export function patch(context: Context, path: string, fill: string | CanvasGradient): void {
  context.fillStyle = fill
  context.fill(new Path2D(path))
}

/** Draws something and its mirror image, for figures that face along x. */
export function mirrored(context: Context, draw: () => void): void {
  for (let side = 0; side < 2; side++) {
    draw()
    context.scale(1, -1)
  }
}

export const circle = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`

function withStops(gradient: CanvasGradient, stops: Stops): CanvasGradient {
  for (const [at, color] of Object.entries(stops)) gradient.addColorStop(Number(at), color)
  return gradient
}

/** A gradient from one x to another. */
export const along = (context: Context, from: number, to: number, stops: Stops) =>
  withStops(context.createLinearGradient(from, 0, to, 0), stops)

/** A round light, or shadow, whose colours run from its centre to its edge. */
export function halo(context: Context, x: number, y: number, radius: number, stops: Stops): void {
  patch(context, circle(x, y, radius), withStops(context.createRadialGradient(x, y, 0, x, y, radius), stops))
}
