import { KindRouter, ReflectionKind } from 'typedoc'

/** Gives pages short addresses: manual/queries.html, examples/hexmap.html, reference/ecs-core/World.html. */
export function routerFor(site) {
  return class extends KindRouter {
    getIdealBaseName(reflection) {
      if (reflection.isDocument()) {
        const path = site.pathOf(reflection)
        if (/^docs\/[^/]+\.md$/.test(path)) return `manual/${path.slice('docs/'.length, -'.md'.length)}`
        if (/^examples\/[^/]+\/README\.md$/.test(path)) return path.slice(0, -'/README.md'.length)
        // Some hosts hide names that start with a dot.
        return `repository/${path.replace(/\.md$/, '').replace(/(^|\/)\./g, '$1')}`
      }
      if (reflection.kindOf(ReflectionKind.Module)) return `reference/${reflection.name.replace(/^@[^/]+\//, '')}`
      // A type and a function may differ only by case, which some file systems ignore.
      const kind = reflection.kindOf(ReflectionKind.Interface | ReflectionKind.TypeAlias) ? 'types/' : ''
      return `${this.getIdealBaseName(reflection.parent)}/${kind}${this.getUrlSafeName(reflection.name)}`
    }

    /** Gives an address to something that has no page of its own. */
    addTarget(target, url) {
      this.fullUrls.set(target, url)
    }
  }
}
