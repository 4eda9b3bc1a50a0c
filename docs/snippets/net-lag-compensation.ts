import { bool, component, cos, f32, i32, sin } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { lagCompensation, Owner, Predicted, serverSystem } from '@shoaljs/ecs-net'
import { spatialOf } from '@shoaljs/ecs-physics2d'

const Controls = component('Controls', { aim: f32, fire: bool })
const Health = component('Health', { hp: i32(10) })

export const shoot = serverSystem({
  name: 'shoot',
  group: Predicted,
  setup: (world) => ({
    shooters: world.query(Transform, Controls, Owner),
    space: spatialOf(world),
    rewind: lagCompensation(world.query(Health), spatialOf(world)),
  }),
  update({ world }, { shooters, space, rewind }) {
    shooters.each(({ x, y }, { aim, fire }, { client }, shooter) => {
      const hit = fire && rewind(client, () => space.ray(x, y, cos(aim), sin(aim), { ignore: shooter }))
      const health = hit && world.tryGet(hit.entity, Health)
      if (health) world.set(hit.entity, Health, { hp: health.hp - 1 })
    })
  },
})
