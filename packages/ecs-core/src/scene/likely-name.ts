import { show } from '../schema/error.ts'

/** Longer names are not compared, since that takes the square of their length. */
const LONGEST = 64

/** Up to this many choices are listed when none is near. */
const LISTED = 12

/** A sentence that offers the choice nearest to a wrong name, or else lists the choices or says `otherwise`. */
export function suggest(wrong: string, choices: Iterable<string>, otherwise?: string): string {
  const all = [...choices].sort()
  const folded = fold(wrong)
  let best: string | undefined
  let bound = Math.floor((folded.length + 1) / 3) + 1
  for (const choice of folded.length > LONGEST ? [] : all) {
    const other = fold(choice)
    if (Math.abs(other.length - folded.length) >= bound) continue
    const edits = distance(folded, other)
    if (edits < bound) [best, bound] = [choice, edits]
  }
  if (best?.normalize() === wrong.normalize()) return `${show(best)} stores its accents another way. Copy it exactly.`
  if (best !== undefined) return `Did you mean ${show(best)}?`
  if (otherwise || !all.length) return otherwise ?? 'Remove it.'
  return `Use one of ${all.slice(0, LISTED).map(show).join(', ')}${all.length > LISTED ? ', …' : '.'}`
}

function fold(name: string): string {
  return name.normalize('NFKC').trim().toLowerCase()
}

/** How many insertions, deletions, replacements and swaps of neighbours turn one text into another. */
function distance(a: string, b: string): number {
  let older: number[] = []
  let last = Array.from({ length: b.length + 1 }, (_, j) => j)
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1))
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1)
    }
    ;[older, last] = [last, row]
  }
  return last[b.length]
}
