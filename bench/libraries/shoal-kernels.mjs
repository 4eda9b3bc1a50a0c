// Shoal's kernels, as the built package. They keep to the calling thread unless an entry asks for workers.
import { component, f32, mut, World } from '@shoaljs/ecs-core'
import { jobs, kernel, list } from '@shoaljs/ecs-jobs'
import { chaserAt, chasing, counting, DT, moving, PLAYERS, sum, swapping } from '../workloads.mjs'
import { A, addFragments, addMovers, addSwappers, B, C, D, E, Position, totalOf, Velocity } from './shoal-worlds.mjs'

export { playOther } from './shoal-worlds.mjs'

const createWorld = (workers = 0) => new World().use(jobs({ workers }))

export function move({ count = 100_000, tables }) {
  const world = createWorld()
  addMovers(world, count, tables)
  const advance = kernel(world.query(mut(Position), Velocity), { dt: f32 }, (pos, vel, { dt }) => {
    pos.x += vel.x * dt
    pos.y += vel.y * dt
  })
  return moving(
    count,
    () => advance({ dt: DT }),
    () => totalOf(world, Position, 'x', 'y'),
  )
}

export async function nearest({ workers = 0 }) {
  const world = createWorld(workers)
  const Target = component('Target', { x: f32, y: f32 })
  for (let i = 0; i < 100_000; i++) world.spawn(Position(chaserAt(i)), Target)
  const parameters = { players: list({ x: f32, y: f32 }) }
  const aim = kernel(world.query(mut(Target), Position), parameters, (target, pos, { players }) => {
    let best = Infinity
    for (const player of players) {
      const distance = (player.x - pos.x) ** 2 + (player.y - pos.y) ** 2
      if (distance < best) {
        best = distance
        target.x = player.x
        target.y = player.y
      }
    }
  })
  // A page's workers start only once the main thread has yielded.
  aim({ players: PLAYERS })
  if (workers) await new Promise((resolve) => setTimeout(resolve, 500))
  if (workers && aim.mode !== 'threads') throw new Error(`The kernel runs as ${aim.mode}, not on threads`)
  return chasing(
    100_000,
    () => aim({ players: PLAYERS }),
    () => totalOf(world, Target, 'x', 'y'),
  )
}

const stepper = (world, type) =>
  kernel(world.query(mut(type)), (it) => {
    it.value += 1
  })

const runAll = (kernels) => () => {
  for (const each of kernels) each()
}

export function five() {
  const world = createWorld()
  const types = [A, B, C, D, E]
  world.spawnMany(1000, ...types)
  return counting(5000, runAll(types.map((type) => stepper(world, type))), () =>
    sum(types, (type) => totalOf(world, type, 'value')),
  )
}

export function swap() {
  const world = createWorld()
  addSwappers(world)
  const exchange = (first, second) =>
    kernel(world.query(mut(first), mut(second)), (a, b) => {
      const kept = a.value
      a.value = b.value
      b.value = kept
    })
  const run = runAll([exchange(A, B), exchange(C, D), exchange(C, E)])
  return swapping(run, () => totalOf(world, A, 'value') + totalOf(world, C, 'value'))
}

export function fragments() {
  const world = createWorld()
  addFragments(world)
  return counting(2600, runAll([stepper(world, A)]), () => totalOf(world, A, 'value'))
}
