import { type Drawing, drawAtlas } from '@shoaljs/ecs-render-pixi'
import type { Picture } from '../simulation/looks.ts'
import { along, type Context, halo, patch, plate } from './brush.ts'
import { enemy, pistolier, shotgunner } from './characters.ts'

const drawing = (width: number, height: number, draw: (context: Context) => void) => ({ width, height, draw })

// What is drawn in white gets its colour from the sprite's tint.
const pictures: Record<Picture, Drawing> = {
  pistolier,
  shotgunner,
  enemy,
  bullet: drawing(1.5, 0.6, (context) => {
    halo(context, 0.45, 0, 0.3, { 0: '#ffc65cb0', 1: '#ff8a2a00' })
    const trail = along(context, -0.75, 0.6, { 0: '#ff8a2a00', 0.6: '#ffc65c', 0.9: '#fff' })
    patch(context, 'M-.75 0L.45 -.09Q.75 0 .45 .09z', trail)
  }),
  plasma: drawing(1.6, 0.8, (context) => {
    patch(context, 'M-.8 0L.4 -.15V.15z', along(context, -0.8, 0.4, { 0: '#7a3dff00', 1: '#a04dffc0' }))
    halo(context, 0.4, 0, 0.4, { 0.2: '#fff', 0.38: '#c66bff', 0.55: '#8a3dff60', 1: '#7a3dff00' })
  }),
  flash: drawing(1.6, 1.3, (context) => {
    halo(context, -0.2, 0, 0.6, { 0: '#fffc', 1: '#fff0' })
    patch(context, 'M-.5 0L-.1 -.42L-.12 -.14L.78 0L-.12 .14L-.1 .42z', '#fff')
  }),
  flare: drawing(1.7, 1.7, (context) => halo(context, 0, 0, 0.85, { 0.55: '#fff', 0.7: '#fff5', 1: '#fff0' })),
  fireball: drawing(2, 2, (context) =>
    halo(context, 0, 0, 1, { 0.12: '#fff', 0.3: '#ffc65c', 0.55: '#ff5a2ab0', 1: '#ff2a5a00' }),
  ),
  ring: drawing(2, 2, (context) => halo(context, 0, 0, 1, { 0.6: '#fff0', 0.88: '#fff4', 0.94: '#fff', 1: '#fff0' })),
  shard: drawing(0.6, 0.4, (context) => plate(context, 'M.24 0L-.12 .13L-.22 -.1z', '#fff')),
  scorch: drawing(3, 3, (context) => {
    halo(context, 0, 0, 1.2, { 0.2: '#030309c0', 1: '#03030900' })
    for (const reach of [1.4, 0.9, 1.25, 1, 1.5, 0.8, 1.1]) {
      patch(context, `M0 -.25L${reach} 0L0 .25z`, '#03030970')
      context.rotate(0.9)
    }
  }),
  sight: drawing(10, 0.2, (context) => {
    const beam = along(context, -4, 5, { 0: '#fff9', 1: '#fff0' })
    for (let x = -3.6; x < 5; x += 0.5) patch(context, `M${x} -.025h.25v.05h-.25z`, beam)
  }),
}

/** Thousands of bright shots would white out the screen, so a horde's are faint streaks. */
const faintPlasma = drawing(1.6, 0.3, (context) => {
  patch(context, 'M-.8 0L.4 -.1L.6 0L.4 .1z', along(context, -0.8, 0.5, { 0: '#5a3dff00', 1: '#7a4dffb0' }))
})

/** Draws every picture that the simulation names. */
export const drawPictures = (isHorde: boolean) =>
  drawAtlas(isHorde ? { ...pictures, plasma: faintPlasma } : pictures, { pixelsPerUnit: 96 })
