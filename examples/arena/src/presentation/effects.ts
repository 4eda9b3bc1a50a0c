import { type Commands, component, f32, mut, system } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { frameId, Sprite } from '@shoaljs/ecs-render-pixi'
import { Death, Impact, Shot } from '../simulation/components.ts'
import { colorOf, JELLY_COLOR, LAYERS } from './art.ts'

/** Drifts, changes size and fades. Particles are this client's own, and run by the frame. */
const Particle = component('Particle', { dx: f32, dy: f32, growth: f32, left: f32, life: f32 })

interface Burst {
  frame: 'spark' | 'ring'
  count: number
  size: number
  growth: number
  speed: number
  life: number
}

const MUZZLE: Burst = { frame: 'spark', count: 1, size: 0.8, growth: -5, speed: 0, life: 0.08 }
const SPLASH: Burst = { frame: 'spark', count: 5, size: 0.3, growth: -0.5, speed: 7, life: 0.22 }
const DEBRIS: Burst = { frame: 'spark', count: 18, size: 0.5, growth: -0.5, speed: 10, life: 0.6 }
const WAVE: Burst = { frame: 'ring', count: 1, size: 0.4, growth: 5, speed: 0, life: 0.35 }

function emit(commands: Commands, burst: Burst, { x, y }: { x: number; y: number }, tint: number) {
  const { frame, count, size, growth, life } = burst
  for (let i = 0; i < count; i++) {
    const [angle, speed] = [Math.random() * 2 * Math.PI, burst.speed * (0.3 + 0.7 * Math.random())]
    commands.spawn(
      Transform({ x, y, scaleX: size, scaleY: size }),
      Sprite({ frame: frameId(frame), tint, blend: 'add', layer: LAYERS.spark }),
      Particle({ dx: Math.cos(angle) * speed, dy: Math.sin(angle) * speed, growth, left: life, life }),
    )
  }
}

export const showEffects = system({
  name: 'showEffects',
  setup: (world) => ({
    particles: world.query(mut(Particle), mut(Transform), mut(Sprite)),
    shots: world.reader(Shot),
    impacts: world.reader(Impact),
    deaths: world.reader(Death),
  }),
  update({ commands, dt }, { particles, shots, impacts, deaths }) {
    particles.each((particle, pose, sprite, entity) => {
      particle.left -= dt
      sprite.alpha = Math.max(0, particle.left / particle.life)
      pose.x += particle.dx * sprite.alpha * dt
      pose.y += particle.dy * sprite.alpha * dt
      pose.scaleX = pose.scaleY = Math.max(0, pose.scaleX + particle.growth * dt)
      if (particle.left <= 0) commands.destroy(entity)
    })
    shots.each((shot) => emit(commands, MUZZLE, shot, 0xffffff))
    impacts.each((impact) => emit(commands, SPLASH, impact, 0xcff6ff))
    deaths.each((death) => {
      for (const burst of [DEBRIS, WAVE])
        emit(commands, burst, death, death.victim ? colorOf(death.victim) : JELLY_COLOR)
    })
  },
})
