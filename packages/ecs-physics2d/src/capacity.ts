type Numbers = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array

/** The array itself if it holds `length` numbers; otherwise a copy with room for them and more. */
export function withCapacity<T extends Numbers>(array: T, length: number): T {
  if (length <= array.length) return array
  const larger = new (array.constructor as new (length: number) => T)(Math.max(64, length + (length >>> 1)))
  larger.set(array)
  return larger
}

/** The smallest power of two that is at least `value`, which must be at least 2. */
export function powerOfTwo(value: number): number {
  return 1 << (32 - Math.clz32(Math.ceil(value) - 1))
}
