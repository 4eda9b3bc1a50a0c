/**
 * Save files: a world as bytes that later versions of a game can still read.
 *
 * @module @shoaljs/ecs-core/save
 */

export { type LoadOptions, type LoadResult, load } from './load.ts'
export { type Migration, withMigrations } from './migration.ts'
export { type SaveOptions, save } from './save.ts'
