import { fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { serverOf, startLoop } from '@shoaljs/ecs-net'
import { webSocketServer } from '@shoaljs/ecs-net/node'
import { importSimulation } from '../harness/example.mjs'

const ENEMIES = 1000
const COUNTS = [32, 64, 96, 128, 160, 192, 256]
const [SETTLE_MS, MEASURE_MS] = [1500, 3000]

/** Adds bots until the server, which runs in this process, no longer keeps 60 ticks a second with a tenth of a core to spare. */
export async function botCapacity({ counts = COUNTS } = {}) {
  const { createServer, addEnemies, Enemy } = await importSimulation('arena')
  const transport = await webSocketServer({ port: 0 })
  const drops = []
  const limits = { bandwidth: Number.POSITIVE_INFINITY }
  const world = createServer({ transport, enemies: ENEMIES, limits, onDrop: (drop) => drops.push(drop) })
  const server = serverOf(world)
  const stop = startLoop(world)
  const refill = setInterval(() => addEnemies(world, ENEMIES - world.query(Enemy).count), 100)
  const bots = fork(new URL('bots.mjs', import.meta.url), [`ws://127.0.0.1:${transport.port}/`])
  const answer = async () => (await once(bots, 'message', { signal: AbortSignal.timeout(30_000) }))[0]
  const bytesSent = () => server.clients.reduce((sum, id) => sum + (server.statsOf(id)?.bytesSent ?? 0), 0)
  const rows = []
  let held = 0
  try {
    await answer()
    for (const count of counts) {
      bots.send(count)
      await answer()
      await sleep(SETTLE_MS)
      const before = {
        tick: server.tick,
        bytes: bytesSent(),
        time: performance.now(),
        loop: performance.eventLoopUtilization(),
      }
      const cpu = process.cpuUsage()
      await sleep(MEASURE_MS)
      const { user, system } = process.cpuUsage(cpu)
      const perTick = (user + system) / 1000 / (server.tick - before.tick)
      const seconds = (performance.now() - before.time) / 1000
      const rate = (server.tick - before.tick) / seconds
      const busy = performance.eventLoopUtilization(before.loop).utilization
      const perClient = (bytesSent() - before.bytes) / 1000 / seconds / count
      bots.send(count)
      const witness = await answer()
      const isWhole =
        server.clients.length === count && witness.status === 'connected' && witness.enemies > 0.9 * ENEMIES
      const label = `${count} clients, ${rate.toFixed(0)} Hz, ${perClient.toFixed(0)} kB/s each, ${perTick.toFixed(1)} ms of CPU a tick: busy`
      rows.push({ label, value: 100 * busy, unit: '%' })
      if (rate < 59 || busy > 0.9 || drops.length || !isWhole) break
      held = count
    }
  } finally {
    bots.kill()
    clearInterval(refill)
    stop()
    world.dispose()
    await transport.close()
  }
  return [{ label: 'Clients held at 60 Hz', value: held, unit: 'clients', target: { atLeast: 128 } }, ...rows]
}
