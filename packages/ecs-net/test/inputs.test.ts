import { expect, test } from 'vitest'
import { Owner, Replicated } from '../src/index.ts'
import { Controls, createRig, Gun } from './game.ts'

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
