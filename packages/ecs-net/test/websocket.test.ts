import { once } from 'node:events'
import { createServer } from 'node:http'
import { World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { build } from 'esbuild'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { client, clientOf, server, startLoop, withConditions } from '../src/index.ts'
import { webSocketClient, webSocketServer } from '../src/node.ts'
import { Controls, Crate, fly, game, Health, join, ownedBy, walk } from './game.ts'

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 })

function running(plugin) {
  const world = new World().use(plugin).addSystems(join, fly, walk())
  const errors = []
  const stop = startLoop(world, { onError: (error) => errors.push(error) })
  onTestFinished(() => {
    stop()
    world.dispose()
    expect(errors).toEqual([])
  })
  return world
}

async function host(options) {
  const transport = await webSocketServer(options)
  const drops = []
  const world = running(server(game, { transport, onDrop: ({ reason }) => drops.push(reason) }))
  return { world, drops, transport, url: `ws://127.0.0.1:${transport.port}${options.path ?? '/'}` }
}

test('two clients play together over WebSocket, one of them on a worsened link', async () => {
  const { url } = await host({ port: 0 })
  const slow = withConditions(webSocketClient(url), { delay: 0.1, jitter: 0.02, loss: 0.1 })
  const [a, b] = [slow, webSocketClient(url)].map((transport) => running(client(game, { transport })))
  clientOf(a).setInput(Controls, { x: 1 })
  await eventually(() => expect(b.get(ownedBy(b, clientOf(a).id), Transform).x).toBeGreaterThan(3))
  await eventually(() => expect(clientOf(a).stats.rtt).toBeGreaterThan(0.15))
})

test('several worlds share an HTTP server, which goes on serving', async () => {
  const http = createServer((_, response) => response.end('page')).listen(0, '127.0.0.1')
  await once(http, 'listening')
  onTestFinished(() => void http.close().closeAllConnections())
  const rooms = [await host({ server: http, path: '/a' }), await host({ server: http, path: '/b' })]
  for (const [hp, { world, url }] of rooms.entries()) {
    world.spawn(Crate, Health({ hp }))
    const guest = running(client(game, { transport: webSocketClient(url) }))
    const crates = guest.query(Health).without(Controls)
    await eventually(() => expect(guest.get(crates.single(), Health).hp).toBe(hp))
  }
  await expect(webSocketServer({ server: http, path: '/a' })).rejects.toMatchObject({ code: 'DUPLICATE_NAME' })
  await expect(once(new WebSocket(`${rooms[0].url}x`), 'open')).rejects.toThrow('404')
  await rooms[0].transport.close()
  expect(await (await fetch(`http://127.0.0.1:${rooms[1].transport.port}/`)).text()).toBe('page')
})

test.each([
  ['malformed', 'text', (socket) => socket.send('hello')],
  ['packet-size', 'a long packet', (socket) => socket.send(new Uint8Array(2000))],
  ['packet-size', 'a megabyte', (socket) => socket.send(new Uint8Array(1e6))],
  ['malformed', 'only pings', (socket) => Array.from({ length: 200 }, () => socket.ping())],
])('a socket is closed as %s for sending %s', async (reason, _, offend) => {
  const { url, drops } = await host({ port: 0 })
  const socket = new WebSocket(url).on('error', () => {})
  await once(socket, 'open')
  offend(socket)
  await new Promise((resolve) => socket.on('close', resolve))
  await eventually(() => expect(drops).toEqual([reason]))
})

test('pages of other origins are turned away', async () => {
  const { url } = await host({ port: 0, origins: ['https://game.example'] })
  await expect(once(new WebSocket(url, { origin: 'https://other.example' }), 'open')).rejects.toThrow('403')
  await once(new WebSocket(url, { origin: 'https://game.example' }), 'open')
})

test('a port that is taken is an error, and disposing the world frees it and tells the clients', async () => {
  const { world, url, transport } = await host({ port: 0 })
  const { port } = transport
  const guest = clientOf(running(client(game, { transport: webSocketClient(url) })))
  await expect(webSocketServer({ port })).rejects.toMatchObject({ code: 'CANNOT_LISTEN' })
  await eventually(() => expect(guest.status).toBe('connected'))
  world.dispose()
  await eventually(() => expect(guest.closure?.reason).toBe('shutdown'))
  await transport.close()
  await (await webSocketServer({ port })).close()
})

test('the main entry bundles for a browser without ws or anything of Node', async () => {
  const entryPoints = [new URL('../src/index.ts', import.meta.url).pathname]
  const { metafile } = await build({ entryPoints, bundle: true, write: false, metafile: true, platform: 'browser' })
  expect(Object.keys(metafile.inputs).filter((path) => path.includes('node_modules'))).toEqual([])
})
