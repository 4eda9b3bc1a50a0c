/** `0xRRGGBB` and an opacity as a vertex's four bytes, premultiplied. An opacity of NaN counts as 0. */
export function packColor(rgb: number, alpha: number): number {
  const a = alpha > 0 ? Math.min(alpha, 1) : 0
  const red = (((rgb >> 16) & 255) * a + 0.5) | 0
  const green = (((rgb >> 8) & 255) * a + 0.5) | 0
  const blue = ((rgb & 255) * a + 0.5) | 0
  return red | (green << 8) | (blue << 16) | ((255 * a + 0.5) << 24)
}
