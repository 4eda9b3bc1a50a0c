import { Initialization, system } from '@shoaljs/ecs-core'
import { type ClientTransport, memoryNetwork, startLoop } from '@shoaljs/ecs-net'
import { createServer } from './simulation/index.ts'

/** Runs a server inside the page, for where there is no other, and gives the way to it. */
export function startSolo(): ClientTransport {
  const network = memoryNetwork()
  const deliver = system({
    name: 'deliver',
    group: Initialization,
    update: ({ dt }) => network.update(Math.min(dt, 1)),
  })
  startLoop(createServer({ transport: network, seed: Date.now() }).addSystems(deliver))
  return network
}
