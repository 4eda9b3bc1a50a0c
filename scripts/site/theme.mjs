// Typedoc's default theme, with the manual's menu, a front page, and ways into the games.
import { DefaultTheme, JSX, ReflectionKind } from 'typedoc'
import { definitionPage } from './definitions.mjs'

const h = JSX.createElement

/** Typedoc hides a page until its own menu is built, or for half a second. Ours is there from the start. */
const SHOW_PAGE = "<script>addEventListener('DOMContentLoaded', () => window.app.showPage())</script>"

export function themeFor(site) {
  return class extends DefaultTheme {
    getRenderContext(page) {
      const context = super.getRenderContext(page)
      const { toolbar, header, documentTemplate, indexTemplate, reflectionTemplate } = context
      const isModuleList = page.model.isProject() && page.url !== 'index.html'
      return Object.assign(context, {
        toolbar: (props) => withLinks(toolbar(props), mainLinks(site, context)),
        header: (props) => (page.model.isDocument() || page.model.isProject() ? h(JSX.Fragment) : header(props)),
        sidebar: () => h(JSX.Fragment, null, menu(site, context), h(JSX.Raw, { html: SHOW_PAGE })),
        indexTemplate: (props) => h(JSX.Fragment, null, front(site, context), indexTemplate(props)),
        documentTemplate: (props) =>
          h(JSX.Fragment, null, playBar(site, context), documentTemplate(props), neighbours(site, context)),
        reflectionTemplate: (props) =>
          isModuleList
            ? moduleList(context)
            : (definitionPage(context, site.initializers) ?? reflectionTemplate(props)),
      })
    }
  }
}

/** Makes code in headings count towards their anchors, as it does on GitHub, and lets wide tables scroll. */
export function extendMarkdown(parser) {
  parser.core.ruler.push('code_in_headings', ({ tokens, Token }) => {
    const token = (type, content) => Object.assign(new Token(type, '', 0), { content })
    const unwrap = ({ content }) => [
      token('html_inline', '<code>'),
      token('text', content),
      token('html_inline', '</code>'),
    ]
    for (const [i, inline] of tokens.entries()) {
      if (tokens[i - 1]?.type !== 'heading_open') continue
      inline.children = inline.children.flatMap((child) => (child.type === 'code_inline' ? unwrap(child) : child))
    }
  })
  parser.renderer.rules.table_open = () => '<div class="table"><table>'
  parser.renderer.rules.table_close = () => '</table></div>'
}

const modulesOf = (project) => project.getChildrenByKind(ReflectionKind.Module)

function link(context, target, text) {
  const current = target === context.page.model
  return h('a', { href: context.urlTo(target), class: current ? 'current' : undefined }, text)
}

function mainLinks(site, context) {
  return [
    h('a', { href: context.urlTo(site.pages[0].document) }, 'Manual'),
    h('a', { href: context.relativeURL('index.html#play') }, 'Examples'),
    h('a', { href: context.relativeURL('modules.html') }, 'Reference'),
  ]
}

/** Typedoc's own option for these links takes only fixed addresses, and ours are relative. */
function withLinks(element, links) {
  if (element?.props?.id === 'tsd-toolbar-links') element.children = links
  else for (const child of element?.children ?? []) withLinks(child, links)
  return element
}

function menu(site, context) {
  const { model, project, url } = context.page
  const list = (items) => h('ul', null, ...items.map((item) => h('li', null, item)))
  const section = (title, items) => h('section', null, h('h2', null, title), list(items))
  const group = ({ title, children }) => [
    h('h3', null, title),
    list(children.map((child) => link(context, child, child.name))),
  ]
  const entry = (module) => [
    link(context, module, module.name.replace(/^@[^/]+\//, '')),
    (model === module || model.parent === module) && module.groups?.map(group),
  ]
  const pageLink = ({ document, title }) => link(context, document, title)
  const manual = site.sections.map(({ title, pages }) => section(title, pages.map(pageLink)))
  const reference = section('Reference', modulesOf(project).map(entry))
  const inManual = model.isDocument() || url === 'index.html'
  const shortcuts = h('p', { class: 'shortcuts' }, mainLinks(site, context))
  return h('nav', { class: 'tsd-navigation site-map' }, shortcuts, inManual ? [manual, reference] : [reference, manual])
}

function front(site, context) {
  const card = ({ game, document, title, summary }) =>
    h(
      'li',
      null,
      h(
        'a',
        { class: 'picture', href: context.relativeURL(game.url), 'aria-label': `Play: ${title}` },
        h('img', { src: context.relativeURL(`${game.to}/screenshot.png`), alt: '' }),
        h('span', { class: 'button' }, '▶ Play'),
      ),
      h('h3', null, link(context, document, title)),
      h('p', null, summary),
    )
  const [first] = site.pages
  return h(
    'div',
    { class: 'front' },
    h('p', { class: 'name' }, context.page.project.name),
    h('p', { class: 'pitch' }, site.description),
    h(
      'p',
      { class: 'buttons' },
      h('a', { class: 'button', href: context.urlTo(first.document) }, first.title),
      h('a', { class: 'button plain', href: context.relativeURL('modules.html') }, 'Reference'),
    ),
    h('ul', { class: 'gallery', id: 'play' }, site.pages.filter(({ game }) => game?.example).map(card)),
  )
}

function playBar(site, context) {
  const game = site.pages.find(({ document }) => document === context.page.model)?.game
  if (!game) return undefined
  const button = h('a', { class: 'button', href: context.relativeURL(game.url) }, '▶ Play')
  return h('p', { class: 'play' }, button, game.example ? game.note : 'See what this page builds.')
}

function neighbours(site, context) {
  const at = site.pages.findIndex(({ document }) => document === context.page.model)
  const to = (page, rel, label) =>
    page && h('a', { href: context.urlTo(page.document), rel }, h('small', null, label), page.title)
  if (at < 0) return undefined
  return h(
    'nav',
    { class: 'neighbours' },
    to(site.pages[at - 1], 'prev', 'Previous'),
    to(site.pages[at + 1], 'next', 'Next'),
  )
}

function moduleList(context) {
  const entry = (module) => [
    h('dt', null, link(context, module, module.name)),
    h('dd', null, h(JSX.Raw, { html: context.markdown(module.comment?.getShortSummary(true) ?? []) })),
  ]
  const entries = modulesOf(context.page.project).map(entry)
  return h('div', { class: 'tsd-typography' }, h('h1', null, 'Reference'), h('dl', { class: 'modules' }, entries))
}
