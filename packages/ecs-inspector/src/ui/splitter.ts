import { element } from './dom.ts'

const KEY_STEP = 24

/** Makes a bar that resizes `target` when it is dragged, or moved with the arrow keys: its left edge, or its bottom. */
export function splitter(label: string, target: HTMLElement, edge: 'left' | 'bottom'): HTMLElement {
  const sideways = edge === 'left'
  const bar = element('div', {
    class: `splitter ${edge}`,
    role: 'separator',
    tabindex: '0',
    'aria-label': label,
    'aria-orientation': sideways ? 'vertical' : 'horizontal',
  })
  const moveTo = (position: number) => {
    const { right, top } = target.getBoundingClientRect()
    target.style[sideways ? 'width' : 'height'] = `${Math.max(0, sideways ? right - position : position - top)}px`
  }
  bar.onpointerdown = (event) => bar.setPointerCapture(event.pointerId)
  bar.onpointermove = (event) => {
    if (bar.hasPointerCapture(event.pointerId)) moveTo(sideways ? event.clientX : event.clientY)
  }
  bar.onkeydown = (event) => {
    const direction = (sideways ? ['ArrowLeft', 'ArrowRight'] : ['ArrowUp', 'ArrowDown']).indexOf(event.key)
    if (direction < 0) return
    event.preventDefault()
    moveTo(target.getBoundingClientRect()[edge] + (direction ? KEY_STEP : -KEY_STEP))
  }
  return bar
}
