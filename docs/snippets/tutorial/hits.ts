import { FixedStep, i32, type Plugin, singleton, system } from '@shoaljs/ecs-core'
import { physicsStep, triggers } from '@shoaljs/ecs-physics2d'
import { Enemy } from './enemies.ts'
import { Bullet } from './gun.ts'
import { Player } from './player.ts'

export const Score = singleton('Score', { points: i32 })

const kill = system({
  name: 'kill',
  group: FixedStep,
  after: [physicsStep],
  setup: (world) => ({ shots: triggers(world, Bullet, Enemy) }),
  update({ world, commands }, { shots }) {
    shots.entered((bullet, enemy) => {
      if (commands.willDestroy(bullet) || !commands.destroy(enemy)) return
      commands.destroy(bullet)
      world.setSingleton(Score, { points: world.getSingleton(Score).points + 1 })
    })
  },
})

const bite = system({
  name: 'bite',
  group: FixedStep,
  after: [kill],
  setup: (world) => ({ bites: triggers(world, Enemy, Player), lives: world.lookup(Player).lives }),
  update({ commands }, { bites, lives }) {
    bites.entered((enemy, player) => {
      if (!commands.destroy(enemy)) return
      lives.set(player, lives.get(player) - 1)
      if (lives.get(player) <= 0) commands.destroy(player)
    })
  },
})

export const hits: Plugin = {
  name: 'hits',
  install(world) {
    world.addSystems(kill, bite).setSingleton(Score, { points: 0 })
  },
}
