import type { Prefab } from '../schema/prefab.ts'

/**
 * A prefab of parts that are known to be good. The caller checks its depth. `prefab()` and `children()` take
 * their lists as arguments and copy each child, so a file could make them overflow the stack or take quadratic time.
 */
export function assemblePrefab(parts: Prefab['parts'], children: Prefab['children']): Prefab {
  const depth = children.reduce((deepest, child) => Math.max(deepest, child.depth + 1), 0)
  return { parts: Object.freeze(parts), children: Object.freeze(children), depth, info: {} }
}
