import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DocumentReflection, IndexEvent, ReflectionKind, Slugger } from 'typedoc'
import { splitAtHeadings } from './manual.mjs'

/** Makes search find each heading of the manual, and rank pages and exports above members. */
export function tuneSearch(app, site) {
  app.renderer.on(IndexEvent.PREPARE_INDEX, (event) => {
    const { router } = app.renderer
    const results = event.searchResults
    for (const [i, result] of [...results.entries()].reverse()) {
      const unlisted = result.isDocument() && !site.pages.some(({ document }) => document === result)
      if (unlisted || result.kindOf(ReflectionKind.Reference)) event.removeResult(i)
      else if (result.kindOf(ReflectionKind.SomeMember)) {
        result.relevanceBoost = 0.6
        // As people write it: `world.spawn`.
        event.searchFields[i].document = `${result.parent.name}.${result.name}`
      }
    }

    for (const { path, document, summary } of site.pages) {
      const slugger = new Slugger({ lowercase: true })
      const [first, ...rest] = splitAtHeadings(readFileSync(join(site.root, path), 'utf8'))
      slugger.slug(first.heading)
      document.relevanceBoost = 2
      event.searchFields[results.indexOf(document)].document = wordsOf(`${summary} ${first.text}`)
      for (const { heading, text } of rest) {
        const section = new DocumentReflection(heading, document, [], {})
        router.addTarget(section, `${router.getFullUrl(document)}#${slugger.slug(heading)}`)
        event.searchFields[results.push(section) - 1] = { document: wordsOf(text) }
      }
    }
  })
}

const wordsOf = (markdown) => markdown.replace(/<!--.*?-->|\]\(.*?\)/g, ' ').replace(/\W+/g, ' ')
