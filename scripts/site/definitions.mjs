// A component's TypeScript type says little to a reader and hides the comments on its fields, so its page shows a table.
import { Converter, JSX, ReflectionKind } from 'typedoc'

const h = JSX.createElement

const DEFINITIONS = ['Component', 'BufferComponent', 'SharedComponent', 'Singleton', 'EventType']

/** Gives a map that conversion fills: each property's source text, such as `f32(0.5)`, and its place in the file. */
export function collectInitializers(converter) {
  const initializers = new Map()
  converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
    const node = context.getSymbolFromReflection(reflection)?.declarations?.[0]?.initializer
    if (node && reflection.kindOf(ReflectionKind.Property)) {
      initializers.set(reflection, { text: node.getText(), at: node.pos })
    }
  })
  return initializers
}

/** The page of a component, buffer, singleton or event. For anything else it is `undefined`. */
export function definitionPage(context, initializers) {
  const { model } = context.page
  if (!model.kindOf(ReflectionKind.Variable) || !DEFINITIONS.includes(model.type.name)) return undefined
  const fields = model.type.typeArguments?.[0].declaration?.children
  if (!fields?.every((field) => initializers.has(field))) return undefined

  const row = (field) =>
    h(
      'tr',
      { id: context.router.hasUrl(field) ? context.getAnchor(field) : undefined },
      h('td', null, h('code', null, field.name)),
      h('td', null, h('code', null, initializers.get(field).text)),
      h('td', null, context.commentSummary(field)),
    )
  const head = h('tr', null, h('th', null, 'Field'), h('th', null, 'Type and default'), h('th', null, 'Notes'))
  const rows = fields.toSorted((a, b) => initializers.get(a).at - initializers.get(b).at).map(row)
  const kind = h('a', { href: context.urlTo(model.type.reflection) }, model.type.name)
  return h(
    'div',
    { class: 'tsd-typography' },
    context.commentSummary(model),
    context.commentTags(model),
    h('p', null, 'Its type is ', kind, ', with these fields:'),
    h('div', { class: 'table' }, h('table', null, h('thead', null, head), h('tbody', null, rows))),
  )
}
