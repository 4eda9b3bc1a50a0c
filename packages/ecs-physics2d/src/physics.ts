import { ShoalError, type Tag, type World } from '@shoaljs/ecs-core'
import { onTeleport, propagateTransforms } from '@shoaljs/ecs-core/transform2d'
import { createBodies } from './dynamics/bodies.ts'
import { createMotion } from './dynamics/motion.ts'
import { SweepOrigins } from './dynamics/sweep-origins.ts'
import { PairSearch } from './search/pair-search.ts'
import { Space } from './spatial/space.ts'
import { Listeners } from './triggers/listeners.ts'

/** The physics of one world. */
export class Physics {
  readonly search: PairSearch
  readonly origins: SweepOrigins
  readonly listeners: Listeners
  readonly space: Space
  private readonly move: (dt: number) => void
  private readonly pushBodies: () => boolean

  constructor(
    private readonly world: World,
    cellSize: number,
    only: Tag | undefined,
    iterations: number,
  ) {
    this.search = new PairSearch(cellSize)
    this.origins = new SweepOrigins(world)
    this.space = new Space(world)
    this.move = createMotion(world, only)
    this.pushBodies = createBodies(world, this.search, only, iterations)
    this.listeners = new Listeners(world, this.search)
    onTeleport(world, (entity) => {
      this.origins.jumped(entity)
      this.space.refresh()
    })
    world.addState({
      name: 'physics2d',
      capture: () => ({ step: this.origins.step }),
      check: ({ step }) => (Number.isSafeInteger(step) && Number(step) > 0 ? undefined : 'its step is no count'),
      restore: (data) => {
        this.origins.step = Number(data?.step ?? 1)
        this.space.refresh()
        this.listeners.restored()
      },
    })
  }

  /** Runs one physics step of `dt` seconds. */
  step(dt: number): void {
    this.origins.fillIn()
    this.move(dt)
    propagateTransforms(this.world)
    if (this.pushBodies()) propagateTransforms(this.world)
    this.listeners.step()
    this.origins.advance()
    this.space.freshness.stepped()
  }
}

/** The physics of each world that has the plug-in. */
export const installed = new WeakMap<World, Physics>()

/** The physics of a world that must have it. */
export function physicsOf(world: World, call: string): Physics {
  const physics = installed.get(world)
  if (physics) return physics
  throw new ShoalError(
    'NO_PHYSICS',
    `${call} needs a world that has physics and is not disposed. Call world.use(physics2d()) first.`,
  )
}
