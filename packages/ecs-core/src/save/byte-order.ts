/** Turns numbers of `size` bytes from this machine's order to little-endian, or back, in place. */
export function swapIfBigEndian(bytes: Uint8Array, size: number): void {
  if (LITTLE_ENDIAN) return
  for (let at = 0; at < bytes.length; at += size) bytes.subarray(at, at + size).reverse()
}

const LITTLE_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1
