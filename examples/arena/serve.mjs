// Runs the game's server without the page: `node serve.mjs`. It reads PORT, HOST and ENEMIES.
import { loadServer } from './load-server.mjs'

const { HOST: host = '127.0.0.1', PORT = '8080' } = process.env

try {
  const { startServer } = await loadServer()
  const { port, stop } = await startServer({ host, port: Number(PORT) })
  console.log(`The arena is at ws://${host}:${port}/play. Open the page with ?server= and that address.`)
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, stop)
} catch (error) {
  console.error(error.message)
  process.exit(1)
}
