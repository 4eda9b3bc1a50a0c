import { type Field, object } from '../schema/field.ts'
import { isPrefab, type Prefab } from '../schema/prefab.ts'

/**
 * A field that holds a prefab, or `null`. A scene file gives it by name, and a save holds the whole prefab.
 * Like any object field, it is left out of `world.hash()`.
 */
export const prefabRef: Field<Prefab | null, (Prefab | null)[]> = {
  ...object<Prefab>(),
  expects: 'a prefab or null',
  encode: (value) => (value === null || isPrefab(value) ? value : undefined),
}
