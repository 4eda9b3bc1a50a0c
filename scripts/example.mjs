// Serves one example on loopback: `npm run example NAME`.
import { existsSync, readdirSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { createServer } from 'vite'

const examples = new URL('../examples/', import.meta.url)
const names = readdirSync(examples).filter((name) => existsSync(new URL(`${name}/index.html`, examples)))
const name = process.argv[2]
const port = process.env.PORT || undefined

function fail(message) {
  console.error(message)
  process.exit(1)
}

if (!names.includes(name)) {
  fail(`${name ? `There is no example "${name}".` : 'Name an example.'} Choose from: ${names.join(', ')}.`)
}
if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65536)) {
  fail(`PORT must be a whole number from 0 to 65535, not "${port}".`)
}

const server = await createServer({
  root: fileURLToPath(new URL(name, examples)),
  server: { host: '127.0.0.1', ...(port && { port: Number(port), strictPort: true }) },
})
await server.listen().catch((error) => fail(`${error.message}. Set PORT to a free port.`))
server.printUrls()
