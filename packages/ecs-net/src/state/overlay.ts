import type { ComponentType, Entity, FieldLookup, World } from '@shoaljs/ecs-core'

/** Values that are written for a while and then taken back: what is drawn during a correction, or seen in a rewind. */
export class Overlay {
  readonly #world: World
  /** Five for each write: the entity, its component, the field, and the values before and after. */
  readonly #log: unknown[] = []

  constructor(world: World) {
    this.#world = world
  }

  get isEmpty(): boolean {
    return !this.#log.length
  }

  set(entity: Entity, type: ComponentType, field: FieldLookup<unknown>, value: number): void {
    const real = field.get(entity)
    if (real === value) return
    field.set(entity, value)
    this.#log.push(entity, type, field, real, field.get(entity))
  }

  /** Takes back every value that nobody has written over since. */
  undo(): void {
    const log = this.#log
    for (let at = log.length - 5; at >= 0; at -= 5) {
      const entity = log[at] as Entity
      const field = log[at + 2] as FieldLookup<unknown>
      if (this.#world.has(entity, log[at + 1] as ComponentType) && field.get(entity) === log[at + 4]) {
        field.set(entity, log[at + 3])
      }
    }
    log.length = 0
  }
}
