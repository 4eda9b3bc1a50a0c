/**
 * A look inside a world, for inspectors, profilers and editors. None of it costs anything until it is called.
 *
 * @module @shoaljs/ecs-core/inspect
 */

export { definitionsOf, entitiesOf, labelOf, type PageOptions } from './contents.ts'
export { interceptFrames, profileSystems } from './hooks.ts'
export { type GroupInfo, type SystemInfo, scheduleOf } from './schedule-tree.ts'
export { type MemoryUse, memoryOf, type TableInfo, tableOf, tablesOf } from './table-info.ts'
