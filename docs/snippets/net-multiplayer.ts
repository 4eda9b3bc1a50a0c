import { component, i8, mut, system, World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import * as net from '@shoaljs/ecs-net'

const Controls = component('Controls', { x: i8, y: i8 })
// 1. The prefab is replicated. Its owner predicts it, and the others interpolate it.
const Hero = net.netPrefab({ name: 'Hero', mode: 'owner' }, Transform, Controls)

// 2. The protocol says what travels.
const game = net.protocol({
  name: 'walkers',
  state: [net.replicate(Transform, { x: 0.01, y: 0.01 })],
  prefabs: [Hero],
  input: Controls,
})

// 3. The system is the same, in another group.
const walk = system({
  name: 'walk',
  group: net.Predicted,
  setup: (world) => world.query(mut(Transform), Controls),
  update({ dt }, heroes) {
    heroes.each((pose, controls) => {
      pose.x += Math.sign(controls.x) * 6 * dt
      pose.y += Math.sign(controls.y) * 6 * dt
    })
  },
})

// 4. The server spawns a hero for each client.
const welcome = net.serverSystem({
  name: 'welcome',
  setup: (world) => world.reader(net.Connected),
  update({ commands }, joined) {
    joined.each(({ client }) => commands.spawn(Hero, net.Owner({ client })))
  },
})

// 5. Each world gets a role, and the same systems.
const transport = net.memoryNetwork({ delay: 0.075 })
const host = new World().use(net.server(game, { transport })).addSystems(walk, welcome)
const guest = new World().use(net.client(game, { transport })).addSystems(walk, welcome)

function run(steps: number) {
  for (let step = 0; step < steps; step++) for (const part of [transport, host, guest]) part.update(1 / 60)
  const [here, there] = [guest, host].map((world) => world.get(world.query(Controls).single(), Transform).x)
  console.log(`client ${here.toFixed(1)}, server ${there.toFixed(1)}`)
}

run(60)
net.clientOf(guest).setInput(Controls, { x: 1 })
run(1)
net.clientOf(guest).setInput(Controls, { x: 0 })
run(30)
console.log('rollbacks', net.clientOf(guest).stats.rollbacks)

// Output:
// client 0.0, server 0.0
// client 0.1, server 0.0
// client 0.1, server 0.1
// rollbacks 0
