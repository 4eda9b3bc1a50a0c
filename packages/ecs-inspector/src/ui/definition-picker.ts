import type { Definition } from '@shoaljs/ecs-core'
import { element } from './dom.ts'

/** A drop-down of definitions, whose first entry stands for none. */
export class DefinitionPicker<T extends Definition> {
  readonly element: HTMLSelectElement
  #offered: readonly T[] = []

  constructor(label: string, none: string, onChange: (type: T | undefined) => void) {
    this.element = element('select', { 'aria-label': label }, element('option', {}, none))
    this.element.onchange = () => onChange(this.value)
  }

  get value(): T | undefined {
    return this.#offered[this.element.selectedIndex - 1]
  }

  set value(type: T | undefined) {
    this.element.selectedIndex = this.#offered.indexOf(type as T) + 1
  }

  offer(types: readonly T[]): void {
    if (types.length === this.#offered.length && types.every((type, i) => type === this.#offered[i])) return
    const { value } = this
    this.#offered = types
    this.element.replaceChildren(this.element.options[0], ...types.map(({ name }) => element('option', {}, name)))
    this.value = value
  }
}
