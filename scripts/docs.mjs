// Builds the documentation into site/: `npm run docs`. With `-- --serve` it then serves it on loopback, at PORT if set.
import { join } from 'node:path'
import { serveSite } from './site/serve.mjs'
import { buildSite } from './site/site.mjs'
import { checkout } from './workspace.mjs'

const site = join(checkout, 'site')
const flags = process.argv.slice(2)
const port = process.env.PORT || '4173'

function fail(message) {
  console.error(message)
  process.exit(1)
}

for (const flag of flags) if (flag !== '--serve') fail(`There is no option "${flag}". The only one is --serve.`)
const serve = flags.length > 0
if (serve && !(/^\d+$/.test(port) && Number(port) < 65536)) {
  fail(`PORT must be a whole number from 0 to 65535, not "${port}".`)
}

const problems = await buildSite(checkout, site)
if (problems.length > 0) fail(`The site has faults:\n${problems.map((problem) => `- ${problem}`).join('\n')}`)
console.log(serve ? `The site is at ${(await serveSite(site, { port: Number(port) })).url}` : 'The site is in site/.')
