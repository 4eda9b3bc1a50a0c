import { World } from '@shoaljs/ecs-core'
import { jobs } from '@shoaljs/ecs-jobs'
import { expect, test } from 'vitest'
import { FORMS } from './minifiers.ts'
import { randomProgram } from './random-programs.ts'
import { functionOf, runBoth } from './specimens.ts'

// For a longer search: KERNEL_SEEDS=5000
const count = Number(process.env.KERNEL_SEEDS ?? 120)
const programs = Array.from({ length: count }, (_, seed) => randomProgram(seed))

// When esbuild lowers `||=` it sometimes drops a declaration, and the result is no valid program.
const forms = Object.keys(FORMS).filter((form) => !form.startsWith('lowered'))

test.for(forms)('random kernels %s agree with JavaScript to the bit', { timeout: count * 1500 }, async (form) => {
  const bodies = await FORMS[form](programs)
  const world = new World().use(jobs({ workers: 0 }))
  for (const [seed, body] of bodies.entries()) {
    const rows = [1, 2, 3, 7, 22, 41][seed % 6]
    const { actual, expected } = runBoth(body, { reference: functionOf(programs[seed]), seed, rows, world })
    expect(actual, `seed ${seed}: ${body}`).toEqual(expected)
  }
  world.dispose()
})
