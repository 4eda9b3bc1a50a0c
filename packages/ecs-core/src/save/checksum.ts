// CRC-32 as zip and PNG have it, so any tool can check a file. It takes eight bytes at a time: table k holds
// the remainder of each byte followed by k zero bytes.

let tables: Int32Array | undefined

function createTables(): Int32Array {
  const all = new Int32Array(8 * 256)
  for (let byte = 0; byte < 256; byte++) {
    let crc = byte
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xedb88320 : crc >>> 1
    all[byte] = crc
  }
  for (let i = 256; i < all.length; i++) all[i] = (all[i - 256] >>> 8) ^ all[all[i - 256] & 255]
  return all
}

/** The CRC-32 of some bytes. */
export function checksum(bytes: Uint8Array): number {
  tables ??= createTables()
  const t = tables
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const { length } = bytes
  let crc = -1
  let at = 0
  for (const end = length - 7; at < end; at += 8) {
    const low = crc ^ view.getInt32(at, true)
    const high = view.getInt32(at + 4, true)
    crc =
      t[1024 + (low >>> 24)] ^
      t[1280 + ((low >>> 16) & 255)] ^
      (t[1536 + ((low >>> 8) & 255)] ^ t[1792 + (low & 255)]) ^
      (t[high >>> 24] ^ t[256 + ((high >>> 16) & 255)] ^ (t[512 + ((high >>> 8) & 255)] ^ t[768 + (high & 255)]))
  }
  for (; at < length; at++) crc = (crc >>> 8) ^ t[(crc ^ bytes[at]) & 255]
  return ~crc >>> 0
}
