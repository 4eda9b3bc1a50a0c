import { ecsCases } from './ecs.mjs'

/** Every case, in the order of the report. */
export const cases = [...ecsCases]
