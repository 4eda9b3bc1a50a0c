// One entry in a process of its own. It prints the samples as JSON.
import { measure } from './measure.mjs'

const { library, entry, options } = JSON.parse(process.argv[2])
console.log(JSON.stringify(await measure(await import(`../libraries/${library}.mjs`), entry, options)))
