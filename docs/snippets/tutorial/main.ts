import { Presentation, system } from '@shoaljs/ecs-core'
import { inputOf, startRenderer } from '@shoaljs/ecs-render-pixi'
import { createGame } from './game.ts'
import { Score } from './hits.ts'
import { Player } from './player.ts'

const hud = document.querySelector('#hud') as HTMLElement

const showStatus = system({
  name: 'showStatus',
  group: Presentation,
  setup: (world) => ({ players: world.query(Player) }),
  update({ world }, { players }) {
    const status = players.isEmpty ? 'Game over: press R' : `Lives ${world.get(players.single(), Player).lives}`
    hud.textContent = `Score ${world.getSingleton(Score).points} · ${status} · WASD moves, a click fires`
  },
})

const world = createGame(Date.now()).addSystems(showStatus)

const renderer = startRenderer(world, { background: 0x0b1d2a })
renderer.camera.follow(Player, { rate: 4 })
renderer.addFloor({
  width: 4,
  height: 4,
  draw(context) {
    context.fillStyle = '#10283a'
    context.fillRect(-2, -2, 2, 2)
    context.fillRect(0, 0, 2, 2)
  },
})

const beginning = world.snapshot()
inputOf(world).onPress('KeyR', () => world.restore(beginning))
