import { get, set } from 'idb-keyval'

/** Where quick saves are kept. A `set` that fails must leave the old value as it was. */
export interface Store {
  get(key: string): Promise<Uint8Array | undefined>
  set(key: string, bytes: Uint8Array): Promise<void>
}

/** IndexedDB, since the save of a horde is too large for `localStorage`. */
export const browserStore: Store = { get, set }
