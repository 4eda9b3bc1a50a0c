import type { Renderer } from '@shoaljs/ecs-render-pixi'
import type { Session } from '../session/session.ts'
import { say, setText } from './page.ts'
import type { Sound } from './sound.ts'

/** Binds the keys that act on the game from outside, and so also work while it is paused. */
export function bindControls(renderer: Renderer, session: Session, sound: Sound): void {
  const { game } = session
  const { input } = game

  function cut(paused: boolean) {
    renderer.paused = paused
    renderer.camera.snap()
  }

  function endReplay() {
    session.stopReplay()
    // A player who was in the middle of a fight gets time to find the keys again.
    cut(game.status.hp > 0)
  }

  input.onPress('KeyP', () => {
    renderer.paused = !renderer.paused
  })
  input.onPress('KeyR', () => {
    session.restart()
    cut(false)
  })
  input.onPress('KeyM', () => {
    sound.muted = !sound.muted
    setText('mute', sound.muted ? 'unmute' : 'mute')
  })
  input.onPress('KeyK', async () => say(await session.quickSave()))
  input.onPress('KeyL', async () => {
    say(await session.quickLoad())
    renderer.camera.snap()
  })
  input.onPress('KeyT', () => {
    if (session.isReplaying) return endReplay()
    session.startReplay()
    cut(false)
  })
  renderer.onFrame(() => {
    // The world cannot be restored in the middle of its frame.
    if (session.isReplaying && !input.isReplaying) queueMicrotask(endReplay)
  })
}
