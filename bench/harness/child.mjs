// One entry in a process of its own. It answers once when it is warm, and then once for each request.
import { start } from './measure.mjs'

const { library, entry, options } = JSON.parse(process.argv[2])
const measurement = await start(await import(`../libraries/${library}.mjs`), entry, options)
process.on('message', async (request) => process.send({ value: await measurement[request]() }))
process.on('disconnect', () => process.exit())
process.send({})
