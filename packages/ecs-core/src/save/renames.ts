// A file names definitions outside of its list of types too: in the keys of bookmarks, and among the singletons
// that a scene owns. Those names have to follow a definition that was renamed since.

import type { TypeInfo } from '../schema/definition.ts'
import type { SavedType, SaveFile } from './format.ts'
import { migrationsOf } from './migration.ts'

/** Today's name for each name that has changed. `infos` are the definitions that the file's `types` matched. */
export function renamesOf(
  types: readonly SavedType[],
  infos: readonly (TypeInfo | undefined)[],
  known: readonly TypeInfo[],
): Map<string, string> {
  const renames = new Map<string, string>()
  // What had no values is not among the types, so its version is unknown. A name that is in use again stays.
  for (const info of known) {
    for (const { formerName } of migrationsOf(info)) if (formerName) renames.set(formerName, info.name)
  }
  for (const { name } of known) renames.delete(name)
  for (const [index, { name }] of types.entries()) {
    const today = infos[index]?.name ?? name
    if (today === name) renames.delete(name)
    else renames.set(name, today)
  }
  return renames
}

/** Bookmarks by the keys that today's readers and change filters have. docs/save-format.md gives their labels. */
export function renameBookmarks(
  bookmarks: SaveFile['bookmarks'],
  renames: ReadonlyMap<string, string>,
): Map<string, readonly number[]> {
  if (!renames.size) return new Map(bookmarks)
  const names = Array.from(renames.keys(), (name) => name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|')
  const pattern = new RegExp(`(^(?:events|removals) |(?:^| and )(?:added|changed) |,)(${names})(?=$|,| and )`, 'g')
  const rename = (key: string) => {
    try {
      const [system, label, count] = JSON.parse(key)
      const today = (label as string).replace(pattern, (_, before, name) => before + renames.get(name))
      return JSON.stringify([system, today, count])
    } catch {
      // No system claims such a key.
      return key
    }
  }
  return new Map(bookmarks.map(([key, data]) => [rename(key), data]))
}
