import type { Options } from 'tsup'

/**
 * The tsup settings of every package. ESM only, in shared chunks: a second copy of core would make
 * its definitions strangers to the first. A `whole` build takes in the sibling packages too.
 */
export function library(entry: Record<string, string>, { whole = false } = {}): Options {
  return {
    entry,
    format: 'esm',
    target: 'es2022',
    platform: 'neutral',
    splitting: true,
    sourcemap: true,
    clean: true,
    external: [/^node:/],
    removeNodeProtocol: false,
    // Without `paths`, declarations refer to sibling packages by name instead of inlining their source.
    dts: { compilerOptions: { ignoreDeprecations: '6.0', ...(!whole && { paths: {} }) } },
  }
}
