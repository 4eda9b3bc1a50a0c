import { element } from './dom.ts'

/** A row of tabs, of which one is open. */
export class Tabs<Page extends { readonly element: HTMLElement }> {
  readonly element = element('div', { class: 'tabs', role: 'tablist' })
  current!: Page
  readonly #buttons = new Map<Page, HTMLButtonElement>()

  constructor(
    pages: Record<string, Page>,
    readonly onChange: () => void,
  ) {
    const all = Object.values(pages)
    for (const [name, page] of Object.entries(pages)) {
      const button = this.element.appendChild(element('button', { role: 'tab' }, name))
      button.onclick = () => this.open(page)
      page.element.role = 'tabpanel'
      page.element.ariaLabel = name
      this.#buttons.set(page, button)
    }
    this.element.onkeydown = (event) => {
      const index = all.indexOf(this.current)
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key]
      if (target === undefined) return
      event.preventDefault()
      this.open(all.at(target % all.length) as Page)
      this.focus()
    }
    this.#mark(all[0])
  }

  open(page: Page): void {
    this.#mark(page)
    this.onChange()
  }

  focus(): void {
    this.#buttons.get(this.current)?.focus()
  }

  #mark(current: Page): void {
    this.current = current
    for (const [page, button] of this.#buttons) {
      page.element.hidden = page !== current
      button.ariaSelected = String(page === current)
      button.tabIndex = page === current ? 0 : -1
    }
  }
}
