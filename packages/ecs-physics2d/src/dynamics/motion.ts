/**
 * Moves entities by their `Velocity`.
 *
 * Damped motion is integrated exactly: over `dt`, velocity keeps `e^(-k dt)` of itself and carries the entity
 * `(1 - e^(-k dt)) / k` times itself. So the path does not depend on the step length. The exponential is computed from
 * arithmetic alone, since `Math.exp` need not give the same bits on every engine.
 */
import { mut, Parent, type Tag, type World } from '@shoaljs/ecs-core'
import { LocalTransform, Transform } from '@shoaljs/ecs-core/transform2d'
import { Velocity } from '../components.ts'

type Columns<Name extends string> = { readonly [Field in Name]: Float32Array }

/** Damped speeds below this become 0, so that things come to rest. */
const REST = 1e-9

/** What one step does to a velocity under one damping. */
class Fade {
  dt = Number.NaN
  damping = Number.NaN
  /** The share of the velocity that is left. */
  kept = Number.NaN
  /** The distance covered for each unit of velocity. */
  travel = Number.NaN

  compute(): void {
    // Anything past 100 leaves nothing that an f32 can hold.
    let rate = Math.min(this.damping * this.dt, 100)
    let halvings = 0
    for (; rate > 1 / 16; halvings++) rate /= 2
    let lost = 0
    for (let term = 9; term > 0; term--) lost = (rate / term) * (1 - lost)
    for (; halvings > 0; halvings--) lost *= 2 - lost
    this.kept = 1 - lost
    this.travel = lost / this.damping
  }
}

/** Returns the function that moves a world's entities, or those with the tag `only`, by `dt` seconds. */
export function createMotion(world: World, only: Tag | undefined): (dt: number) => void {
  const required = only ? [only] : []
  const placed = world.query(mut(Transform), mut(Velocity)).with(...required)
  const movers = [
    placed.without(LocalTransform),
    placed.with(LocalTransform).without(Parent),
    world.query(mut(LocalTransform), mut(Velocity)).with(Parent, ...required),
  ]
  const fade = new Fade()

  function moveChunk(
    { x, y, rotation }: Columns<'x' | 'y' | 'rotation'>,
    { x: speedX, y: speedY, angular, damping }: Columns<'x' | 'y' | 'angular' | 'damping'>,
    { count }: { readonly count: number },
  ): void {
    const { dt } = fade
    for (let row = 0; row < count; row++) {
      if (!(damping[row] > 0)) {
        x[row] += speedX[row] * dt
        y[row] += speedY[row] * dt
        if (angular[row] !== 0) rotation[row] += angular[row] * dt
        continue
      }
      if (damping[row] !== fade.damping) {
        fade.damping = damping[row]
        fade.compute()
      }
      const { kept, travel } = fade
      x[row] += speedX[row] * travel
      y[row] += speedY[row] * travel
      rotation[row] += angular[row] * travel
      speedX[row] = Math.abs(speedX[row]) < REST ? 0 : speedX[row] * kept
      speedY[row] = Math.abs(speedY[row]) < REST ? 0 : speedY[row] * kept
      angular[row] = Math.abs(angular[row]) < REST ? 0 : angular[row] * kept
    }
  }

  return (dt) => {
    fade.dt = dt
    fade.damping = Number.NaN
    for (const query of movers) query.eachChunk(moveChunk)
  }
}
