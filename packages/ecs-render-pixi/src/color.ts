/** `0xRRGGBB` and an opacity as a vertex's four bytes, premultiplied. An opacity of NaN counts as 0. */
export function packColor(rgb: number, alpha: number): number {
  if (alpha >= 1) return ((rgb >> 16) & 255) | (rgb & 0xff00) | ((rgb & 255) << 16) | (255 << 24)
  if (!(alpha > 0)) return 0
  const red = (((rgb >> 16) & 255) * alpha + 0.5) | 0
  const green = (((rgb >> 8) & 255) * alpha + 0.5) | 0
  const blue = ((rgb & 255) * alpha + 0.5) | 0
  return red | (green << 8) | (blue << 16) | ((255 * alpha + 0.5) << 24)
}
