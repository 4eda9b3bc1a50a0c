import { system } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { Health, Life } from '../components.ts'
import { Death, Hit } from '../events.ts'
import { Resolve } from '../groups.ts'

/** Kills what a hit has left without health: once, however many pellets landed. */
export const die = system({
  name: 'die',
  group: Resolve,
  setup: (world) => ({ hits: world.reader(Hit) }),
  update({ world, commands, time }, { hits }) {
    hits.each(({ victim, isPlayer }) => {
      if (world.get(victim, Health).hp > 0 || !commands.destroy(victim)) return
      const { x, y } = world.get(victim, Transform)
      world.emit(Death, { isPlayer, x, y })
      if (isPlayer) world.setSingleton(Life, { ended: time.tick })
      else world.setSingleton(Life, { score: world.getSingleton(Life).score + 1 })
    })
  },
})
