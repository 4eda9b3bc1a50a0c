import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { startLoop } from '@shoaljs/ecs-net'
import { webSocketClient } from '@shoaljs/ecs-net/node'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createClient, Enemy } from '../src/simulation/index.ts'

const script = fileURLToPath(new URL('../serve.mjs', import.meta.url))

test('the server runs alone, with the crowd that ENEMIES asks for, and stops when told to', async () => {
  const server = spawn(process.execPath, [script], {
    env: { ...process.env, HOST: '127.0.0.1', PORT: '0', ENEMIES: '40' },
  })
  onTestFinished(() => void server.kill('SIGKILL'))
  const [line] = await once(server.stdout, 'data')
  const world = createClient({ transport: webSocketClient(/ws:\S+play/.exec(line)[0]) })
  onTestFinished(startLoop(world))
  await vi.waitFor(() => expect(world.query(Enemy).count).toBeGreaterThanOrEqual(40), { timeout: 15_000 })
  server.kill('SIGTERM')
  expect(await once(server, 'exit')).toEqual([0, null])
})

test('a bad ENEMIES is named', () => {
  const { status, stderr } = spawnSync(process.execPath, [script], {
    env: { ...process.env, PORT: '0', ENEMIES: 'lots' },
  })
  expect([status, String(stderr)]).toEqual([1, 'ENEMIES must be a whole number from 0 to 20000, not "lots".\n'])
})
