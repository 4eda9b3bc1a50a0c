import { captureImage, restoreImage } from '../storage/image.ts'
import type { World } from '../world/world.ts'

/**
 * Runs a change whose failure cannot be foreseen, and puts the world back if it throws: its contents, its
 * waiting commands and observer calls, and the names that it knows. It costs a snapshot.
 */
export function transaction({ storage, schedule }: World, call: string, change: () => void): void {
  const image = captureImage(storage, [])
  const known = new Set(storage.types.values())
  const storeCount = storage.storeList.length
  const pending = [...storage.pending]
  const doomed = storage.doomed.slice()
  const notices = [...storage.notices.queue]
  // Out of sight, waiting commands are safe from being cleared by a restore.
  storage.pending.clear()
  try {
    change()
  } catch (error) {
    restoreImage(storage, image, call)
    storage.doomed = doomed
    storage.notices.queue = notices
    // Spawn plans may refer to the stores that are about to go.
    schedule.spawner.forget()
    for (const store of storage.storeList.splice(storeCount)) {
      storage.tables.dropEmpty([...store.has.tables])
      storage.stores[store.info.id] = undefined
    }
    for (const info of storage.types.values()) {
      if (known.has(info)) continue
      storage.types.delete(info.name)
      storage.channels.delete(info)
    }
    throw error
  } finally {
    for (const commands of pending) storage.pending.add(commands)
  }
}
