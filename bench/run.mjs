// `npm run bench -- [FILTER...] [--json] [--rounds N] [--list]`. docs/performance.md gives the method.
import { cpus } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { cases } from './cases/index.mjs'
import { hosts } from './harness/hosts.mjs'
import { aim, figure, meets, summarise } from './harness/statistics.mjs'
import { seeded, shuffled } from './workloads.mjs'

const random = seeded(1)

function refuse(message) {
  console.error(`${message}\nUsage: npm run bench -- [FILTER...] [--json] [--rounds N] [--list]`)
  process.exit(2)
}

function readArguments() {
  const options = { json: { type: 'boolean' }, list: { type: 'boolean' }, rounds: { type: 'string', default: '3' } }
  try {
    return parseArgs({ options, allowPositionals: true })
  } catch (error) {
    return refuse(error.message)
  }
}

/**
 * Starts every entrant, then has them take turns of a few milliseconds while the others idle. So a slow spell
 * of the machine falls on all of them alike, and their ratios hold even where their times do not.
 */
async function runRound(host, entrants, turns, samples) {
  const running = []
  try {
    for (const entrant of entrants) running.push(await hosts[host](entrant))
    for (let turn = 0; turn < turns; turn++) {
      // An entrant's garbage is still being collected after its turn, so no other may always come next.
      for (const [index, each] of shuffled([...running.entries()], random)) {
        await sleep(5)
        samples[index].push(await each.ask('sample'))
      }
    }
    for (const each of running) await each.ask('check')
  } finally {
    for (const each of running) await each.close()
  }
}

async function runCase({ id, title, unit = 'ns', host = 'node', entrants, goals = [], once, turns = 15, run }, rounds) {
  if (run) return { id, title, entrants: [], goals: await run() }
  const samples = entrants.map(() => [])
  for (let round = 0; round < (once ? 1 : rounds); round++) await runRound(host, entrants, turns, samples)
  const scale = unit === 'ms' ? 1e-6 : unit === 'µs' ? 1e-3 : 1
  const results = entrants.map(({ name }, index) => ({ name, ...summarise(samples[index].map((s) => s * scale)) }))
  const medians = Object.fromEntries(results.map(({ name, median }) => [name, median]))
  return { id, title, unit, host, entrants: results, goals: goals.map((goal) => goal(medians)) }
}

function print({ id, title, unit, entrants, goals }) {
  console.log(`\n${id}: ${title}`)
  const width = Math.max(...entrants.map(({ name }) => name.length))
  for (const { name, median, low, high } of entrants) {
    console.log(`  ${name.padEnd(width)} ${figure(median).padStart(9)} ${unit}  (${figure(low)} to ${figure(high)})`)
  }
  for (const { label, value, unit, target } of goals) {
    const verdict = target ? `  [${aim(target)}: ${meets(value, target) ? 'met' : 'NOT MET'}]` : ''
    console.log(`  > ${label}: ${figure(value)}${unit === '×' ? '' : ' '}${unit}${verdict}`)
  }
}

const { values, positionals: filters } = readArguments()
const rounds = Number(values.rounds)
if (!Number.isInteger(rounds) || rounds < 1) refuse(`--rounds must be a whole number above 0, not "${values.rounds}".`)
// A filter that is a whole id means that case alone; any other means every id that contains it.
const fits = (filter, id) => (cases.some((each) => each.id === filter) ? id === filter : id.includes(filter))
for (const filter of filters) {
  if (!cases.some(({ id }) => fits(filter, id))) refuse(`No case matches "${filter}". Use --list to see them.`)
}
const chosen = cases.filter(({ id }) => !filters.length || filters.some((filter) => fits(filter, id)))

if (values.list) for (const { id, title } of chosen) console.log(`${id.padEnd(28)} ${title}`)
else {
  const results = []
  for (const each of chosen) {
    if (values.json) console.error(each.id)
    try {
      results.push(await runCase(each, rounds))
      if (!values.json) print(results.at(-1))
    } catch (error) {
      console.error(`\n${each.id} failed: ${error.message}`)
      process.exitCode = 1
    }
  }
  const machine = { cpu: cpus()[0].model.trim(), cores: cpus().length, node: process.versions.node }
  const report = { machine: { ...machine, chromium: hosts.chromiumVersion }, rounds, results }
  if (values.json) console.log(JSON.stringify(report, undefined, 2))
}
