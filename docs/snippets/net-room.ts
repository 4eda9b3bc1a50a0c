import { World } from '@shoaljs/ecs-core'
import { type ClientTransport, client, protocol, server, serverOf } from '@shoaljs/ecs-net'

const game = protocol({ name: 'rooms' })
const room = new World().use(server(game))

// Here the two ends call each other. With a framework, each `send` is its way to send bytes.
const transport: ClientTransport = {
  connect(page) {
    const seat = serverOf(room).accept({ send: (bytes) => page.receive(bytes), close: () => page.closed() })
    return { send: (bytes) => seat.receive(bytes), close: () => seat.closed() }
  },
}
const guest = new World().use(client(game, { transport }))

for (let step = 0; step < 10; step++) for (const world of [room, guest]) world.update(1 / 60)
console.log(serverOf(room).clients.length, 'client')

// Output:
// 1 client
