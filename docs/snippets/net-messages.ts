import { event, string, World } from '@shoaljs/ecs-core'
import { client, clientOf, memoryNetwork, protocol, sender, server, serverOf, serverSystem } from '@shoaljs/ecs-net'

const Say = event('Say', { from: sender, text: string })
const Heard = event('Heard', { line: string })
const game = protocol({ name: 'chat', toServer: [Say], toClient: [Heard] })

const relay = serverSystem({
  name: 'relay',
  setup: (world) => world.reader(Say),
  update({ world }, said) {
    said.each(({ from, text }) => serverOf(world).broadcast(Heard, { line: `${from}: ${text.slice(0, 80)}` }))
  },
})

const transport = memoryNetwork({ delay: 0.075, jitter: 0.03, loss: 0.3 })
const host = new World().use(server(game, { transport })).addSystems(relay)
const guest = new World().use(client(game, { transport }))
const heard = guest.reader(Heard)

clientOf(guest).send(Say, { text: 'Hello' })
clientOf(guest).send(Say, { text: 'Anyone?' })
for (let step = 0; step < 240; step++) for (const part of [transport, host, guest]) part.update(1 / 60)
heard.each(({ line }) => console.log(line))

// Output:
// 1: Hello
// 1: Anyone?
