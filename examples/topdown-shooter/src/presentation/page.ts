/** An element of index.html. */
export const element = (id: string) => document.getElementById(id) as HTMLElement

/** Sets an element's text, and says whether that changed it. */
export function setText(id: string, value: string | number): boolean {
  const target = element(id)
  if (target.textContent === String(value)) return false
  target.textContent = String(value)
  return true
}

/** Shows a line to the player for long enough to read it. */
export function say(message: string): void {
  setText('message', message)
  element('message').animate({ opacity: [1, 1, 0], offset: [0, 0.8, 1] }, 1500 + 70 * message.length)
}

/** Says why the game cannot start. */
export function showFailure(error: unknown): void {
  setText('reason', error instanceof Error ? error.message : String(error))
  element('hud').hidden = true
  element('failure').hidden = false
}
