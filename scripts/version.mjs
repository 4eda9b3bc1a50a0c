// The second half of `npm run release:version`: what Changesets leaves undone. The root package takes the version that
// the packages share, and each package asks for a core at least as new as itself.
import { checkout, packagesOf, readManifest, writeManifest } from './workspace.mjs'

const root = process.argv[2] ?? checkout
const packages = packagesOf(root)
const core = packages.find(({ id }) => id === 'ecs-core').manifest
const nextMajor = Number.parseInt(core.version, 10) + 1

writeManifest(root, { ...readManifest(root), version: core.version })
for (const { folder, manifest } of packages) {
  if (!manifest.peerDependencies?.[core.name]) continue
  manifest.peerDependencies[core.name] = `>=${core.version} <${nextMajor}.0.0`
  writeManifest(folder, manifest)
}
