export interface Manifest {
  name: string
  version: string
  exports: Record<string, string | { types: string; default: string }>
  dependencies?: Record<string, string>
  devDependencies?: Record<string, string>
  packageManager?: string
  peerDependencies?: Record<string, string>
}

export interface Package {
  id: string
  folder: string
  manifest: Manifest
  entries: { specifier: string; subpath: string; source: string; types: string }[]
}

export const checkout: string
export function readManifest(folder: string): Manifest
export function writeManifest(folder: string, manifest: Manifest): void
export function packagesOf(root?: string): Package[]
export function filesOf(root: string, folder?: string): string[]
