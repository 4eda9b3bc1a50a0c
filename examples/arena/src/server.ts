import { type DroppedConnection, startLoop } from '@shoaljs/ecs-net'
import { type WebSocketServerOptions, webSocketServer } from '@shoaljs/ecs-net/node'
import { createServer } from './simulation/index.ts'

const MOST_ENEMIES = 20_000

function logDrop({ client, reason, detail }: DroppedConnection) {
  if (reason !== 'left' && reason !== 'lost') console.info(`Dropped client ${client} (${reason}): ${detail}`)
}

/** Runs the game in real time, at /play on a port or on an HTTP server. `ENEMIES` sets the crowd at the start. */
export async function startServer(where: WebSocketServerOptions) {
  const crowd = process.env.ENEMIES || '0'
  if (!/^\d+$/.test(crowd) || Number(crowd) > MOST_ENEMIES) {
    throw new Error(`ENEMIES must be a whole number from 0 to ${MOST_ENEMIES}, not "${crowd}".`)
  }
  const transport = await webSocketServer({ ...where, path: '/play' })
  // A closed tab says no goodbye, so its ship stays for as long as it may come back.
  const world = createServer({ transport, enemies: Number(crowd), onDrop: logDrop, limits: { reconnect: 4 } })
  const stopLoop = startLoop(world)
  return {
    port: transport.port,
    stop() {
      stopLoop()
      world.dispose()
    },
  }
}
