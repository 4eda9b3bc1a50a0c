import { figure } from './statistics.mjs'

const PANELS = {
  move: 'Move 100,000',
  nearest: 'Nearest of 8 players, for 100,000',
  'iterate-five': 'Five queries over 1,000',
  tag: 'Add and remove a tag',
  'spawn-values': 'Spawn with values, and destroy',
  access: 'Read and write by handle',
  triggers: 'Triggers among 50,000 circles',
  sprites: 'Move and draw 100,000 sprites',
}
const WIDTH = 450
const LABELS = 205
const BARS = 180
const LINE = 19

const text = (x, y, content, more = '') =>
  `<text x="${x}" y="${y}"${more}>${content.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`

/** Bars of speed, the inverse of the median, so that the fastest entrant has the longest. */
function panel({ id, entrants }, left, top) {
  const sorted = entrants.toSorted((a, b) => a.median - b.median)
  const rows = sorted.map(({ name, median }, i) => {
    const y = top + (i + 1) * LINE + 4
    const length = Math.max(1, Math.round((BARS * sorted[0].median) / median))
    const fill = name.startsWith('Shoal') ? '#0b84a5' : '#a8b0b8'
    return [
      text(left + LABELS - 6, y, name, ' text-anchor="end"'),
      `<rect x="${left + LABELS}" y="${y - 11}" width="${length}" height="14" rx="2" fill="${fill}"/>`,
      text(left + LABELS + length + 5, y, `${figure(median)} ns`),
    ].join('')
  })
  return [text(left + 10, top, PANELS[id], ' font-weight="700" font-size="14"'), ...rows].join('\n')
}

/** The main cases of a run, as an SVG image. */
export function chart(results) {
  const cases = Object.keys(PANELS).flatMap((id) => results.filter((result) => result.id === id))
  const panels = []
  let top = 58
  for (let i = 0; i < cases.length; i += 2) {
    const pair = cases.slice(i, i + 2)
    panels.push(...pair.map((each, side) => panel(each, 10 + side * WIDTH, top)))
    top += Math.max(...pair.map(({ entrants }) => entrants.length)) * LINE + 44
  }
  const size = `width="${WIDTH * 2 + 20}" height="${top - 20}"`
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${WIDTH * 2 + 20} ${top - 20}" font-family="system-ui, sans-serif" font-size="12" fill="#1c2228">
<title>The speed of Shoal and its peers</title>
<rect ${size} rx="8" fill="#fff"/>
${text(20, 26, 'Longer is faster. Each bar is labelled with the median time for one entity.')}
${panels.join('\n')}
</svg>
`
}
