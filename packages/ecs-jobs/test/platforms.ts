import { vi } from 'vitest'

/** Makes WebAssembly refuse shared memories, as some engines do on pages that are not isolated. */
export function forbidSharedMemory() {
  const Real = WebAssembly.Memory
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(function refusing(descriptor) {
    if (descriptor.shared) throw new TypeError('No shared memory')
    return new Real(descriptor)
  })
}

/** Each kind of engine: how to pretend to be it, and the mode that a kernel then has. */
export const PLATFORMS = [
  { name: 'with shared memory', mode: 'threads', pretend() {} },
  { name: 'without shared memory', mode: 'simd', pretend: forbidSharedMemory },
  { name: 'without WebAssembly', mode: 'js', pretend: () => vi.stubGlobal('WebAssembly', undefined) },
]

/** Ends all pretence. */
export function stopPretending() {
  vi.unstubAllGlobals()
  vi.restoreAllMocks()
}
