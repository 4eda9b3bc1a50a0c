/** The most bytes, or for a string code units, that a scene file can have. */
export const MAX_SIZE = 2 ** 24

/** How deeply arrays and objects may nest. */
export const MAX_NESTING = 256

/** How long a chain of prefabs may be, where each extends the next, has it as a child or holds it in a field. */
export const MAX_CHAIN = 128

/** The most entities that a scene, or one prefab, can make. */
export const MAX_ENTITIES = 1_000_000

/** The most components and buffer elements that a scene can make, counted once for each use. */
export const MAX_VALUES = 10_000_000
