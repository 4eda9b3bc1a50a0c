import { createServer, type IncomingMessage, type Server } from 'node:http'
import type { AddressInfo, Server as NetServer } from 'node:net'
import type { Duplex } from 'node:stream'
import { ShoalError } from '@shoaljs/ecs-core'
import { WebSocket as NodeWebSocket, WebSocketServer } from 'ws'
import { checkFunction, checkOptions, checkRange, fail, refuse } from '../misuse.ts'
import { LARGEST_PACKET } from '../wire/fragments.ts'
import { PACKET_SIZE } from '../wire/packets.ts'
import type { ClientTransport, Link, Receiver, ServerTransport } from './transport.ts'
import { MAX_BUFFERED, socketTransport } from './websocket-client.ts'

/** What `webSocketServer` takes: a `port` to listen on, or a `server` to attach to. */
export interface WebSocketServerOptions {
  /** Listens on this port. 0 picks a free one. */
  port?: number
  /** Listens on this address. The default, `'127.0.0.1'`, lets in only this machine; `'0.0.0.0'` lets in all. */
  host?: string
  /** Shares an HTTP or HTTPS server that you have. Other paths are left to its other listeners. */
  server?: NetServer
  /** The path to answer on. The default is `'/'`. Give each world of one HTTP server its own. */
  path?: string
  /** The pages that may connect, such as `['https://example.com']`. By default all may. Programs send no origin, and pass. */
  origins?: readonly string[]
}

/** The transport of a server, from `webSocketServer`. */
export interface WebSocketTransport extends ServerTransport {
  /** The port that it listens on, or 0 while an attached server does not listen yet. */
  readonly port: number
  /** Ends all connections and stops listening. Disposing the world does this too. An attached server stays open. */
  close(): Promise<void>
}

const CALL = 'webSocketServer()'
const SOCKET_PACKET_SIZE = 16_384
/** How long a socket has to take the reason for its closing. */
const CLOSING_MS = 1000

/** The paths that are answered from here, for each HTTP server. Each has one upgrade listener. */
const attached = new WeakMap<object, Set<string>>()

function serve(socket: NodeWebSocket, address: string | undefined, accept: (link: Link) => Receiver): void {
  const receiver = accept({
    address,
    maxPacketSize: SOCKET_PACKET_SIZE,
    send(packet) {
      if (socket.readyState === socket.OPEN && socket.bufferedAmount < MAX_BUFFERED) socket.send(packet)
    },
    close: () => hangUp(socket),
  })
  const rubbish = () => receiver.receive(new Uint8Array(0))
  socket.on('message', (data, isBinary) => (isBinary ? receiver.receive(data as Buffer) : rubbish()))
  // Control frames are no part of the protocol, but they must count against the packet rate.
  let beats = 0
  const beat = () => ++beats > 100 && rubbish()
  socket
    .on('message', () => (beats = 0))
    .on('ping', beat)
    .on('pong', beat)
  socket.on('error', ({ code }: Error & { code?: string }) => {
    if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') receiver.receive(new Uint8Array(PACKET_SIZE + 1))
    else if (code?.startsWith('WS_ERR')) rubbish()
  })
  socket.on('close', () => receiver.closed())
}

function hangUp(socket: NodeWebSocket): void {
  socket.close()
  // A peer that goes on sending is not listened to while it waits to be cut off.
  socket.removeAllListeners('message').once('message', () => socket.pause())
  const timer = setTimeout(() => socket.terminate(), CLOSING_MS)
  socket.once('close', () => clearTimeout(timer))
  timer.unref()
}

async function listenOn(port: number, host: string): Promise<Server> {
  const server = createServer((_, response) => response.writeHead(426).end('This address takes WebSockets only.\n'))
  await new Promise<void>((resolve, reject) => {
    server.on('error', (cause) => {
      reject(new ShoalError('CANNOT_LISTEN', `${CALL}: ${cause.message}. Choose another port or host.`, { cause }))
    })
    server.listen(port, host, resolve)
  })
  return server
}

/** Accepts clients over WebSocket, on a port of its own or on an HTTP server that you have. */
export async function webSocketServer(options: WebSocketServerOptions): Promise<WebSocketTransport> {
  checkOptions(CALL, options, 'port host server path origins')
  const { port, host = '127.0.0.1', path = '/', origins } = options
  if (!options.server === (port === undefined)) fail('INVALID_ARGUMENT', `${CALL}: give either a port or a server.`)
  if (options.server) checkFunction(CALL, 'server.on', options.server.on)
  else checkRange(CALL, 'port', Number.isInteger(port) ? port : String(port), 0, 65535)
  if (typeof path !== 'string' || path[0] !== '/') refuse(CALL, 'path', "a string that begins with '/'", path)
  if (origins && !Array.isArray(origins)) refuse(CALL, 'origins', 'an array', origins)
  const own = options.server ? undefined : await listenOn(port as number, host)
  const http: NetServer = options.server ?? (own as Server)
  const paths = attached.get(http) ?? new Set()
  if (paths.has(path)) fail('DUPLICATE_NAME', `${CALL}: this server answers on ${path} already. Choose another path.`)
  attached.set(http, paths.add(path))
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 4 * PACKET_SIZE, perMessageDeflate: false })
  let accept: ((link: Link) => Receiver) | undefined
  let closing: Promise<void> | undefined

  function upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const asked = request.url?.split('?')[0] ?? ''
    const { origin } = request.headers
    const turnAway = (status: string) => {
      if (stream.writable) stream.on('error', () => {}).end(`HTTP/1.1 ${status}\r\n\r\n`, () => stream.destroy())
    }
    if (asked !== path) {
      if (!paths.has(asked) && http.listenerCount('upgrade') === paths.size) turnAway('404 Not Found')
    } else if (origin && origins && !origins.includes(origin)) turnAway('403 Forbidden')
    else if (!accept) turnAway('503 Service Unavailable')
    else {
      const taker = accept
      sockets.handleUpgrade(request, stream, head, (socket) => serve(socket, request.socket.remoteAddress, taker))
    }
  }

  async function shutDown(): Promise<void> {
    accept = undefined
    http.off('upgrade', upgrade)
    paths.delete(path)
    for (const socket of sockets.clients) hangUp(socket)
    await new Promise((resolve) => sockets.close(resolve))
    own?.closeAllConnections()
    if (own) await new Promise((resolve) => own.close(resolve))
  }

  const close = () => (closing ??= shutDown())
  http.on('upgrade', upgrade)
  return {
    get port() {
      return (http.address() as AddressInfo | null)?.port ?? 0
    },
    close,
    listen(callback) {
      if (accept || closing) fail('INVALID_ARGUMENT', `${CALL}: this transport is taken. Make one for each world.`)
      accept = callback
      return () => void close()
    },
  }
}

/** Reaches a `webSocketServer` from Node, as a bot or a test does. */
export function webSocketClient(url: string | URL): ClientTransport {
  return socketTransport(
    url,
    (address) => new NodeWebSocket(address, { maxPayload: LARGEST_PACKET }) as unknown as WebSocket,
  )
}
