// Writes the tables of docs/performance.md, and its chart, from a run: `node bench/publish.mjs RESULTS.json`.
import { readFileSync, writeFileSync } from 'node:fs'
import { chart } from './harness/chart.mjs'
import { aim, figure, meets } from './harness/statistics.mjs'

if (process.argv.length !== 3) {
  console.error('Usage: node bench/publish.mjs RESULTS.json, with the output of `npm run --silent bench -- --json`.')
  process.exit(2)
}
const { machine, rounds, results } = JSON.parse(readFileSync(process.argv[2], 'utf8'))

const table = (head, rows) => [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')
const amount = ({ value, unit }) => `${figure(value)}${unit === '×' ? '' : ' '}${unit}`

function targets() {
  const rows = results.flatMap(({ id, goals }) =>
    goals
      .filter(({ target }) => target)
      .map((goal) => [
        `[\`${id}\`](#${id})`,
        goal.label,
        amount(goal),
        aim(goal.target),
        meets(goal.value, goal.target) ? 'yes' : '**no**',
      ]),
  )
  return table(['Case', 'Measure', 'Result', 'Target', 'Met'], rows)
}

function details({ id, title, unit, host, entrants, goals }) {
  const rows = entrants.map(({ name, median, low, high }) => [
    name,
    figure(median),
    `${figure(low)} to ${figure(high)}`,
  ])
  const others = goals.filter(({ target }) => !target).map((goal) => `- ${goal.label}: ${amount(goal)}`)
  const parts = [`### ${id}`, `${title}${host === 'chromium' ? ', in Chromium' : ''}.`]
  if (rows.length) parts.push(table(['', `Median, ${unit}`, 'Quartiles'], rows))
  if (others.length) parts.push(others.join('\n'))
  return parts.join('\n\n')
}

const sections = {
  machine: `${machine.cpu}, ${machine.cores} logical cores; Node ${machine.node}; Chromium ${machine.chromium} with software WebGL; ${rounds} rounds.`,
  targets: targets(),
  cases: results.map(details).join('\n\n'),
}
const page = new URL('../docs/performance.md', import.meta.url)
const marked = /(<!-- results: (\w+) -->\n)[\s\S]*?(<!-- end -->)/g
writeFileSync(
  page,
  readFileSync(page, 'utf8').replace(marked, (_, open, name, close) => `${open}\n${sections[name]}\n\n${close}`),
)
writeFileSync(new URL('performance.svg', page), chart(results))
