import { system, World } from '@shoaljs/ecs-core'
import { attempt } from './attempt.ts'

const world = new World()
const waves: number[] = []
const announce = system({
  name: 'announce',
  update() {
    if (!waves.length) throw new Error('no waves are left')
    console.log('wave of', waves.pop())
  },
})
attempt(() => world.addSystems(announce).update(0))

// Mended:
waves.push(6)
world.update(0)

// Output:
// [SYSTEM_FAILED] System "announce" threw: no waves are left
// wave of 6
