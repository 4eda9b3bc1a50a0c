import type { Entity, World } from '@shoaljs/ecs-core'
import type { TableInfo } from '@shoaljs/ecs-core/inspect'

/** What the views share. */
export interface Context {
  readonly world: World
  /** Changes the world, and has the panel show the result. It throws what the change throws. */
  edit(change: () => void): void
  /** Does something for the user. If that throws, the status line says why. */
  attempt(action: () => void): void
  /** Goes to an entity. */
  select(entity: Entity): void
  /** Goes to the entities of a table. */
  browse(table: TableInfo): void
}
