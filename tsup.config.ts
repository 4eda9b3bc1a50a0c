// The root package `shoal`, which is what npm installs from a git URL: every entry point in one build, so that they
// share one copy of core.
import { library } from './scripts/library-build.ts'
import { packagesOf } from './scripts/workspace.mjs'

const entries = packagesOf('.').flatMap((each) => each.entries)

export default library(Object.fromEntries(entries.map(({ subpath, source }) => [subpath, source])), { whole: true })
