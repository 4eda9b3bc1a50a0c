import { World } from '@shoaljs/ecs-core'
import { client, clientOf, protocol, server, startLoop } from '@shoaljs/ecs-net'
// In a page, import webSocketClient from '@shoaljs/ecs-net', and let the renderer run the frames.
import { webSocketClient, webSocketServer } from '@shoaljs/ecs-net/node'

const game = protocol({ name: 'walkers' })

const transport = await webSocketServer({ port: 0 })
const host = new World().use(server(game, { transport, admit: ({ credentials }) => credentials === 'ann' }))
startLoop(host)

const url = `ws://127.0.0.1:${transport.port}`
const guest = new World().use(client(game, { transport: webSocketClient(url), credentials: 'ann' }))
startLoop(guest)

while (clientOf(guest).status === 'connecting') await new Promise((done) => setTimeout(done, 10))
console.log(clientOf(guest).status, 'as client', clientOf(guest).id)

// This ends the loops and the connections too.
guest.dispose()
host.dispose()

// Output:
// connected as client 1
