// Mistakes that must stay compile errors once the internal members are stripped from the declarations.
import {
  buffer,
  type ComponentType,
  component,
  type Entity,
  event,
  FixedStep,
  f32,
  mut,
  type Part,
  type Prefab,
  prefab,
  singleton,
  system,
  tag,
  World,
} from '@shoaljs/ecs-core'
import { save } from '@shoaljs/ecs-core/save'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { kernel } from '@shoaljs/ecs-jobs'
import { Collider } from '@shoaljs/ecs-physics2d'

const Position = component('Position', { x: f32, y: f32 })
const Path = buffer('Path', { x: f32 })
const Player = tag('Player')
const Score = singleton('Score', { points: f32 })
const Hit = event('Hit', { damage: f32 })
const Grunt = prefab(Position({ x: 1 }), Player)
const world = new World()
const entity = world.spawn(Grunt, Position, Path([{ x: 1 }]), Transform({ x: 1 }), Collider({ shape: 'box' }))

export const right: [ComponentType, Part, Prefab, number] = [Position, Position(), Grunt, world.get(entity, Position).x]

// @ts-expect-error A part is no definition.
export const partAsDefinition: ComponentType = Position()
// @ts-expect-error A prefab is no definition.
export const prefabAsDefinition: ComponentType = Grunt
// @ts-expect-error A definition is no part.
export const definitionAsPart: Part = Position
// @ts-expect-error A prefab is no part.
export const prefabAsPart: Part = Grunt
// @ts-expect-error A definition is no prefab.
export const definitionAsPrefab: Prefab = Position
// @ts-expect-error A part is no prefab.
export const partAsPrefab: Prefab = Position()
// @ts-expect-error A number is no entity.
export const numberAsEntity: Entity = 1

// @ts-expect-error A field is misspelt.
Position({ z: 1 })
// @ts-expect-error Core's types reach the other packages.
Collider({ shape: 'star' })
// @ts-expect-error A query takes definitions.
world.query(Position({ x: 1 }))
// @ts-expect-error A query takes no prefab.
world.query(Grunt)
// @ts-expect-error An entity cannot have a singleton.
world.spawn(Score)
// @ts-expect-error Plain values are no part.
world.spawn({ x: 1 })
// @ts-expect-error A buffer has no single value.
world.get(entity, Path)
// @ts-expect-error An event is no singleton.
world.getSingleton(Hit)
// @ts-expect-error A save file is no snapshot.
world.restore(save(world))
// @ts-expect-error A system is no group.
world.runGroup(system({ name: 'idle', update() {} }))
// @ts-expect-error A group is no system.
world.addSystems(FixedStep)
// @ts-expect-error Options are no system.
world.addSystems({ name: 'idle', update() {} })
// @ts-expect-error Internal members do not show.
world.storage
// @ts-expect-error Internal members do not show.
Position.info

world.query(mut(Position), Transform).each((position, transform) => {
  position.x = transform.x
  // @ts-expect-error Only `mut` terms can be written.
  transform.x = 1
})

const move = kernel(world.query(mut(Position)), { dt: f32 }, (position, { dt }) => {
  position.x += dt
})
// @ts-expect-error A kernel needs its parameters.
move({})
