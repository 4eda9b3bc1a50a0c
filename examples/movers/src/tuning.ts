/** How movers move. */
export const MOVER = {
  /** Units a second. */
  speed: 4,
  /** A mover stops once it is this near its target. */
  reach: 0.5,
}

/** How many movers the "Add" button makes. */
export const BATCH = 10

/** Pixels for one world unit. */
export const ZOOM = 64

/** The colours of the pond and of what is in it. */
export const COLORS = {
  water: 0x0b3a4a,
  marker: 0xffd9a0,
  idle: { body: 0xdcebf0, fins: 0x86b7c6, spots: 0x4f93ab },
  moving: { body: 0xff8a3d, fins: 0xffc48a, spots: 0xfff3e4 },
}
