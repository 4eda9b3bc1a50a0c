// The growth of the heap and of array buffers when a library is filled with movers.

function used() {
  for (let i = 0; i < 3; i++) globalThis.gc()
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}

/** The bytes for each of a million entities. A library's `fill` gives a function that counts them. */
export async function perEntity({ library }) {
  const count = 1_000_000
  const { fill } = await import(`./${library}.mjs`)
  const before = used()
  const size = fill(count)
  const bytes = used() - before
  if (size() !== count) throw new Error(`${library} holds ${size()} entities, not ${count}`)
  return { sample: () => bytes / count }
}
