import { Off } from './built-ins.ts'
import { ATTACHABLE, type ComponentType, infoOf, type Part } from './definition.ts'
import { fail } from './error.ts'

/** A recipe for an entity and its children. It holds no world's data. */
export interface Prefab {
  /** Its components, in order. Later ones override earlier ones, field by field. */
  readonly parts: readonly (ComponentType | Part)[]
  /** The recipes of its children. */
  readonly children: readonly Prefab[]
  /** @internal How many levels of children it has. */
  readonly depth: number
  /** @internal What spawn plans are cached under. */
  readonly info: object
}

/** Anything that an entity can be made from: a bare component, one with values, or a prefab. */
export type Spawnable = ComponentType | Part | Prefab

/** How many levels of children a prefab may have. */
export const MAX_PREFAB_DEPTH = 256

/** Tells a prefab from a definition or part. */
export function isPrefab(given: unknown): given is Prefab {
  return (given as Prefab | undefined)?.depth !== undefined && !!(given as Prefab).info
}

/**
 * A prefab of parts that are known to be good. The caller checks its depth. `prefab()` and `children()` take
 * their lists as arguments and copy each child, so a file could make them overflow the stack or take quadratic time.
 */
export function assemblePrefab(parts: Prefab['parts'], children: Prefab['children']): Prefab {
  const depth = children.reduce((deepest, child) => Math.max(deepest, child.depth + 1), 0)
  return { parts: Object.freeze(parts), children: Object.freeze(children), depth, info: {} }
}

function create(parts: Prefab['parts'], children: Prefab[]): Prefab {
  const made = assemblePrefab(parts, children)
  if (made.depth > MAX_PREFAB_DEPTH) {
    fail('LIMIT', `children(): prefabs nest ${MAX_PREFAB_DEPTH} deep at most. Link deeper entities with Parent.`)
  }
  return made
}

/** Defines a prefab from components, other prefabs and `children(…)`. */
export function prefab(...parts: Spawnable[]): Prefab {
  for (const part of parts) if (!isPrefab(part)) infoOf(part, ATTACHABLE, 'prefab()')
  return create(
    parts.flatMap((part) => (isPrefab(part) ? part.parts : [part])),
    parts.flatMap((part) => (isPrefab(part) ? part.children : [])),
  )
}

/** Gives a prefab or a spawn one child for each argument. */
export function children(...each: Spawnable[]): Prefab {
  return create(
    [],
    each.map((child) => prefab(child)),
  )
}

/** Like `prefab`, but the entity and these children start switched off. `world.enable` switches them on. */
export function disabled(...parts: Spawnable[]): Prefab {
  const whole = prefab(...parts, Off)
  return create(
    whole.parts,
    whole.children.map((child) => disabled(child)),
  )
}
