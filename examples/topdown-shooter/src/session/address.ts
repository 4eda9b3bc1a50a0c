import { HORDE } from '../simulation/tuning.ts'

/** The size of horde that a page's query string asks for, or 0 for waves. Throws a message for the player. */
export function hordeFrom(search: string): number {
  const given = new URLSearchParams(search).get('horde') ?? '0'
  if (/^\d+$/.test(given) && Number(given) <= HORDE.largest) return Number(given)
  const shown = given.length > 40 ? `${given.slice(0, 40)}…` : given
  throw new RangeError(`?horde= takes a whole number from 0 to ${HORDE.largest}, such as 20000, not "${shown}".`)
}
