// Thousands that all ran at the player would end up on one spot. So the horde forms a queue: each enemy has a ticket,
// and closes in only as far as its turn allows. Every kill calls the next number, and the whole crowd presses in.

import { cos, type Entity, FixedStep, f32, i32, mut, sin, system, type World } from '@shoaljs/ecs-core'
import { Interpolated, Transform } from '@shoaljs/ecs-core/transform2d'
import { kernel } from '@shoaljs/ecs-jobs'
import { Enemy, Goal, Gun, Horde, Player, Reach, Ticket } from '../components.ts'
import { Act, Resolve } from '../groups.ts'
import { HordeDrone } from '../prefabs.ts'
import { ENEMY, HORDE, steps } from '../tuning.ts'

/** How far from the player the nth in the queue waits. */
export const placeInQueue = (n: number) => ENEMY.reach + HORDE.spacing * Math.sqrt(n)

/** The parts of an enemy that appears on a random side of its target, a run-up beyond the nth place. */
function newcomer(world: World, target: Entity, n: number, number: number) {
  const { x, y } = world.get(target, Transform)
  const rotation = world.random.range(-Math.PI, Math.PI)
  const distance = placeInQueue(n) + HORDE.runUp
  return [
    Transform({ x: x - cos(rotation) * distance, y: y - sin(rotation) * distance, rotation }),
    Ticket({ number, pace: world.random.range(-1, 1) }),
    Enemy({ target }),
  ]
}

/** Makes the whole horde. Its first shots are spread over one more reload, or all would fall in one step for ever. */
export function spawnHorde(world: World, size: number, target: Entity): void {
  const reload = steps(ENEMY.reload)
  for (let n = 0; n < size; n++) {
    world.spawn(HordeDrone, ...newcomer(world, target, n, n), Gun({ reload: reload + Math.floor((n / size) * reload) }))
  }
}

/** Replaces the fallen, at the end of the queue. */
export const reinforce = system({
  name: 'reinforce',
  group: FixedStep,
  after: [Resolve],
  requires: [Horde, Player],
  setup: (world) => ({ enemies: world.query(Enemy), players: world.query(Player) }),
  update({ world, commands }, { enemies, players }) {
    let { size, tickets } = world.getSingleton(Horde)
    for (let n = enemies.count; n < size; n++) {
      commands.spawn(HordeDrone, ...newcomer(world, players.single(), n, tickets++))
    }
    world.setSingleton(Horde, { tickets })
  },
})

/** Tells each enemy how near its ticket lets it come, and has it circle, so that the crowd fans out. */
export const queueUp = system({
  name: 'queueUp',
  group: Act,
  requires: [Horde, Player],
  setup: (world) => ({
    wait: kernel(
      world.query(mut(Transform), mut(Reach), Goal, Ticket),
      { called: i32, front: f32, spacing: f32, circling: f32, retreat: f32 },
      (pose, reach, goal, ticket, { called, front, spacing, circling, retreat }) => {
        reach.distance = front + spacing * Math.sqrt(Math.max(ticket.number - called, 0))
        const dx = pose.x - goal.x
        const dy = pose.y - goal.y
        const distance = Math.sqrt(dx * dx + dy * dy)
        if (distance === 0) return
        const around = (circling * ticket.pace) / Math.max(distance, 1)
        // The last term bends the step to the side into an arc.
        const outwards = Math.min(retreat, Math.max(reach.distance - distance, 0)) / distance - around ** 2 / 2
        pose.x += dx * outwards - dy * around
        pose.y += dy * outwards + dx * around
      },
    ),
    regroup: kernel(
      world.query(mut(Transform), mut(Interpolated), Goal, Ticket),
      { rim: f32, leash: f32 },
      (pose, before, goal, ticket, { rim, leash }) => {
        if ((pose.x - goal.x) ** 2 + (pose.y - goal.y) ** 2 < (rim + leash) ** 2) return
        const side = pose.rotation + ticket.pace * 2
        pose.x = goal.x + Math.cos(side) * rim
        pose.y = goal.y + Math.sin(side) * rim
        before.ready = false
      },
    ),
  }),
  update({ world, dt, time }, { wait, regroup }) {
    const { size, tickets } = world.getSingleton(Horde)
    const { spacing, circling, retreat, runUp, leash } = HORDE
    wait({ called: tickets - size, front: ENEMY.reach, spacing, circling: circling * dt, retreat: retreat * dt })
    // A player that runs would leave them all behind. Stragglers are slow to stray, so a look now and then will do.
    if (time.tick % 10 === 0) regroup({ rim: placeInQueue(size) + runUp, leash })
  },
})
