import { type Component, type Definition, type Part, type Prefab, World } from '@shoaljs/ecs-core'

const known = new WeakMap<Prefab, Map<Definition, object | undefined>>()

/** The values that a prefab gives a component, if it gives any. */
export function prefabValues(recipe: Prefab, type: Definition): object | undefined {
  const byType = known.get(recipe) ?? new Map<Definition, object | undefined>()
  known.set(recipe, byType)
  if (!byType.has(type)) byType.set(type, read(recipe, type))
  return byType.get(type)
}

function read({ parts }: Prefab, type: Definition): object | undefined {
  const given = parts.filter((part) => (part as Part).type === type)
  if (!given.length) return undefined
  // A part shows its values only once it is spawned.
  const world = new World()
  const values = world.get(world.spawn(...given), type as Component)
  world.dispose()
  return values
}
