import { expect, test } from 'vitest'
import { Owner, Replicated } from '../src/index.ts'
import { Controls, createRig, fly, Gun, join, walk } from './game.ts'

test('an entity that loses its owner in the tick of a press lets go of the input, at both ends', () => {
  const rig = createRig()
  const { client, world, entity, serverEntity } = rig.join()
  rig.world.set(serverEntity, Replicated, { mode: 'predicted' })
  client.setInput(Controls, { fire: true, x: 1, y: 1 })
  rig.until(() => rig.world.get(serverEntity, Gun).shots)
  rig.world.set(serverEntity, Owner, { client: 0 })
  rig.world.set(serverEntity, Controls, { aim: 2 })
  rig.run(30)
  expect(rig.world.get(serverEntity, Gun).shots).toBe(1)
  expect(rig.world.get(serverEntity, Controls)).toEqual({ x: 0, y: 0, aim: 2, fire: false })
  expect(world.get(entity, Controls)).toMatchObject({ x: 0, y: 0 })
})

test('a press in every tick of a long outage is applied, and so is the next one', () => {
  const rig = createRig({ systems: [join, fly, walk(2)] })
  const { client, serverEntity } = rig.join()
  rig.network.conditions.loss = 1
  rig.run(150, () => client.setInput(Controls, { fire: true }))
  rig.network.conditions.loss = 0
  rig.run(200)
  client.setInput(Controls, { fire: true })
  rig.run(30)
  expect(rig.world.get(serverEntity, Gun).shots).toBe(151)
})
