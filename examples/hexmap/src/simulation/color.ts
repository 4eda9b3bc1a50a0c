/** Stands in for a cell that is not there. */
export const NO_COLOR = -1

/** The mean of up to three `0xRRGGBB` colours. Their order makes no difference. */
export function meanColor(first: number, second: number, third: number): number {
  const count = 1 + Number(second !== NO_COLOR) + Number(third !== NO_COLOR)
  const mean = (shift: number) => (channel(first, shift) + channel(second, shift) + channel(third, shift)) / count
  return rgb(mean(16), mean(8), mean(0))
}

/** A colour with only a share of its brightness. */
export function dimmed(color: number, share: number): number {
  return rgb(channel(color, 16) * share, channel(color, 8) * share, channel(color, 0) * share)
}

function channel(color: number, shift: number): number {
  return color === NO_COLOR ? 0 : (color >> shift) & 0xff
}

function rgb(red: number, green: number, blue: number): number {
  return (Math.round(red) << 16) | (Math.round(green) << 8) | Math.round(blue)
}
