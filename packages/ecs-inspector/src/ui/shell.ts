import { STYLES } from './styles.ts'

/** Releases are not among these: the game must hear the end of a press that began outside. */
const KEPT_IN = ['keypress', 'pointerdown', 'mousedown', 'click', 'dblclick', 'contextmenu', 'wheel', 'touchstart']

/** Makes the element that holds all of the inspector. Styles do not pass its boundary, and input does not leave it. */
export function createShell(): { host: HTMLElement; root: ShadowRoot } {
  // The attribute tells the Pixi renderer's input that keys pressed in here are not the game's.
  const host = document.createElement('shoal-inspector')
  host.dataset.shoalUi = ''
  const root = host.attachShadow({ mode: 'open' })
  // Unlike a style element, a constructed sheet passes every content security policy.
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(STYLES)
  root.adoptedStyleSheets = [sheet]

  for (const type of KEPT_IN) host.addEventListener(type, (event) => event.stopPropagation(), { passive: true })
  const pressedInside = new Set<string>()
  host.addEventListener('keydown', (event) => {
    if (!event.repeat) pressedInside.add(event.code)
    event.stopPropagation()
  })
  host.addEventListener('keyup', (event) => {
    if (pressedInside.delete(event.code)) event.stopPropagation()
  })
  host.addEventListener('focusout', () => pressedInside.clear())
  return { host, root }
}
