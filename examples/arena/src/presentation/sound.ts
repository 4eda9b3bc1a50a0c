import { Presentation, system } from '@shoaljs/ecs-core'
import { inputOf, rendererOf } from '@shoaljs/ecs-render-pixi'
import { Death, Impact, Shot } from '../simulation/components.ts'

/** Each sound is one tone that slides between two pitches, in hertz, while it fades. */
const TONES = {
  shot: { type: 'triangle', from: 880, to: 240, seconds: 0.09, volume: 0.06 },
  impact: { type: 'square', from: 260, to: 120, seconds: 0.05, volume: 0.03 },
  pop: { type: 'sine', from: 180, to: 900, seconds: 0.14, volume: 0.16 },
  sink: { type: 'sawtooth', from: 320, to: 40, seconds: 0.7, volume: 0.1 },
} as const
const EARSHOT = 24

function play(
  audio: AudioContext,
  { type, from, to, seconds, volume }: (typeof TONES)[keyof typeof TONES],
  near: number,
) {
  const end = audio.currentTime + seconds
  const tone = new OscillatorNode(audio, { type, frequency: from })
  const fade = new GainNode(audio, { gain: volume * near })
  tone.frequency.exponentialRampToValueAtTime(to, end)
  fade.gain.linearRampToValueAtTime(0, end)
  tone.connect(fade).connect(audio.destination)
  tone.start()
  tone.stop(end)
}

/** Sounds the events within earshot. M mutes. */
export const playSounds = system({
  name: 'playSounds',
  group: Presentation,
  setup(world) {
    const speaker: { audio?: AudioContext; muted?: boolean } = {}
    // A browser opens its audio device only after the user has done something.
    const open = () => {
      speaker.audio ??= new AudioContext()
    }
    for (const type of ['keydown', 'pointerdown']) addEventListener(type, open, { once: true })
    inputOf(world).onPress('KeyM', () => {
      speaker.muted = !speaker.muted
    })
    return { speaker, shots: world.reader(Shot), impacts: world.reader(Impact), deaths: world.reader(Death) }
  },
  update({ world }, { speaker, shots, impacts, deaths }) {
    const ear = rendererOf(world)?.camera ?? { x: 0, y: 0 }
    const sound = (name: keyof typeof TONES, { x, y }: { x: number; y: number }) => {
      const near = 1 - Math.hypot(x - ear.x, y - ear.y) / EARSHOT
      if (speaker.audio && !speaker.muted && near > 0) play(speaker.audio, TONES[name], near)
    }
    shots.each((shot) => sound('shot', shot))
    impacts.each((impact) => sound('impact', impact))
    deaths.each((death) => sound(death.victim ? 'sink' : 'pop', death))
  },
})
