// Each character is seen from above and faces along x. Its gun ends at x = 1, where its muzzle is.

import type { Drawing } from '@shoaljs/ecs-render-pixi'
import { along, type Context, circle, halo, mirrored, patch, plate } from './brush.ts'

const STEEL = '#c5d0e6'
const IRON = '#56618a'

function soldier(drawGun: (context: Context) => void): Drawing {
  return {
    width: 6,
    height: 6,
    draw(context) {
      halo(context, 0, 0, 3, { 0: '#4de3ff38', 0.4: '#4de3ff14', 1: '#4de3ff00' })
      halo(context, 0, 0, 0.85, { 0.5: '#000a', 1: '#0000' })
      plate(context, 'M-.56 -.26h.4v.52h-.4l-.06 -.1v-.32z', IRON)
      mirrored(context, () => {
        patch(context, 'M-.57 .07h.09v.12h-.09z', '#4de3ff')
        plate(context, 'M0 .5L.3 .44L.6 .14L.5 .04L.2 .26L0 .28z', '#1b84b5')
      })
      drawGun(context)
      mirrored(context, () => {
        plate(context, 'M-.3 0V.42L-.16 .58H.1L.22 .42V0z', '#23b4e0')
        patch(context, 'M-.24 .4L-.14 .52H.07L.15 .4z', '#b5f5ff')
      })
      plate(context, circle(0, 0, 0.29), along(context, -0.3, 0.2, { 0: '#a9c6e0', 1: '#fff' }))
      patch(context, 'M.08 -.24A.255 .255 0 0 1 .08 .24Q.16 0 .08 -.24z', '#0c2f4f')
    },
  }
}

export const pistolier = soldier((context) => {
  plate(context, 'M.45 -.06H.98V.06H.45z', STEEL)
  plate(context, 'M.4 -.09H.72V.09H.4z', IRON)
})

export const shotgunner = soldier((context) => {
  mirrored(context, () => plate(context, 'M.4 .025H1.02V.13H.4z', STEEL))
  plate(context, 'M.2 -.17H.68L.74 -.12V.12L.68 .17H.2z', '#f0a23c')
  patch(context, 'M.48 -.17h.04v.34h-.04zM.58 -.17h.04v.34h-.04z', '#8a4f14')
})

export const enemy: Drawing = {
  width: 2.1,
  height: 1.5,
  draw(context) {
    halo(context, 0, 0, 0.75, { 0.5: '#0009', 1: '#0000' })
    plate(context, 'M.2 -.07H.84V-.11H.98V.11H.84V.07H.2z', '#8d93bd')
    mirrored(context, () => {
      plate(context, 'M-.2 .2L-.32 .56L-.72 .5L-.44 .4L-.4 .14z', '#8e1f58')
      plate(context, 'M-.14 .3L.02 .64L.4 .56L.66 .28L.3 .4L.2 .2z', '#c92a68')
    })
    const shell = along(context, -0.5, 0.4, { 0: '#b82260', 1: '#ff6b8e' })
    plate(context, 'M.46 -.14V.14L.16 .4H-.24L-.52 .14V-.14L-.24 -.4H.16z', shell)
    mirrored(context, () => patch(context, 'M-.42 .1L-.21 .31H-.1L-.3 .1z', '#ffffff40'))
    plate(context, circle(0.08, 0, 0.16), '#ffc65c')
    patch(context, circle(0.12, 0, 0.08), '#fff')
  },
}
