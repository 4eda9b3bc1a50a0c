import { type Entity, optional, Parent, type Tag, type World } from '@shoaljs/ecs-core'
import { LocalTransform, Transform } from '@shoaljs/ecs-core/transform2d'
import { ColliderSet } from '../collider-set.ts'
import { Body, Collider, Swept, Velocity } from '../components.ts'
import { OFFERS, SEEKS } from '../search/bands.ts'
import type { PairSearch } from '../search/pair-search.ts'
import { BODY, INVERSE_MASS, ROOT, SHIFT, Solver, SPEED } from './solver.ts'

/**
 * Returns the function that pushes a world's solid bodies apart, and says whether there were any to push.
 * Children, and with `only` the bodies that lack that tag, are as immovable as static ones.
 */
export function createBodies(world: World, search: PairSearch, only: Tag | undefined, rounds: number): () => boolean {
  const colliders = new ColliderSet()
  const solver = new Solver(colliders)
  const all = world.query(Transform, Collider, Body, optional(Velocity), optional(Swept))
  const poses = world.lookup(Transform)
  const velocities = world.lookup(Velocity)
  const parents = world.lookup(Parent)

  function isChild(entity: Entity): boolean {
    return world.has(entity, Parent) && world.isEnabled(entity, LocalTransform)
  }

  function rootOf(entity: Entity): Entity {
    let root = entity
    while (isChild(root)) root = parents.entity.get(root)
    return root
  }

  function gather(): void {
    colliders.clear()
    all.eachChunk((pose, collider, body, velocity, origins, chunk) => {
      const { count, entities } = chunk
      const start = colliders.count
      const first = entities[0] as Entity
      const child = isChild(first)
      const simulated = !child && (!only || world.isEnabled(first, only))
      colliders.addChunk(pose, collider, origins, chunk, OFFERS)
      solver.addRecords(start)
      const { bodies } = solver
      const speeds = simulated ? velocity : undefined
      for (let row = 0, at = start * BODY; row < count; row++, at += BODY) {
        bodies[at + ROOT] = child ? rootOf(entities[row] as Entity) : entities[row]
        bodies[at + SPEED] = speeds ? speeds.x[row] : Number.NaN
        bodies[at + SPEED + 1] = speeds ? speeds.y[row] : Number.NaN
        if (!simulated || body.static[row] || !(body.mass[row] > 0) || !colliders.isValid(start + row)) continue
        bodies[at + INVERSE_MASS] = 1 / body.mass[row]
        colliders.widen(start + row, OFFERS | SEEKS)
      }
    })
  }

  /** Goes by handle, so that bodies at rest are not marked as changed. */
  function writeBack(): void {
    const { bodies } = solver
    for (let index = 0, at = 0; index < colliders.count; index++, at += BODY) {
      if (bodies[at + SHIFT] === 0 && bodies[at + SHIFT + 1] === 0) continue
      const entity = colliders.entities[index] as Entity
      poses.x.set(entity, poses.x.get(entity) + bodies[at + SHIFT])
      poses.y.set(entity, poses.y.get(entity) + bodies[at + SHIFT + 1])
      if (Number.isNaN(bodies[at + SPEED])) continue
      velocities.x.set(entity, bodies[at + SPEED])
      velocities.y.set(entity, bodies[at + SPEED + 1])
    }
  }

  return () => {
    if (all.isEmpty) return false
    gather()
    search.run(colliders, solver)
    solver.solve(rounds)
    writeBack()
    return true
  }
}
