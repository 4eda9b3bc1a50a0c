import { component, f32, mut, u32, World } from '@shoaljs/ecs-core'
import { jobs, jobsOf, kernel } from '@shoaljs/ecs-jobs'

const Body = component('Body', { x: f32, visits: u32 })

function create(workers) {
  const world = new World().use(jobs({ workers }))
  for (let x = 0; x < 50_001; x++) world.spawn(Body({ x }))
  const step = kernel(world.query(mut(Body)), { turn: f32 }, (body, { turn }) => {
    if (body.x < 0) return
    body.x += Math.abs(Math.atan2(turn, Math.sin(body.x)))
    body.visits++
  })
  return { world, step }
}

/** Steps until the workers have helped or are known to be lost, and compares with a world that has none. */
globalThis.run = async () => {
  const [helped, alone] = [create(1), create(0)]
  const status = jobsOf(helped.world)
  let calls = 0
  do {
    for (const { step } of [helped, alone]) step({ turn: calls })
    calls++
    await new Promise((resolve) => setTimeout(resolve, 10))
  } while (helped.step.mode === 'threads' && status.workerRows < 50_000)
  let done = 0
  helped.world.query(Body).each((body) => {
    if (body.visits === calls) done++
  })
  return { mode: helped.step.mode, done, same: helped.world.hash() === alone.world.hash() }
}
