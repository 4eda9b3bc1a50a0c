import { component, enumOf, f32, tag } from '@shoaljs/ecs-core'

const point = { x: f32, y: f32 }

/** The entity that stands for the left mouse button. */
export const LeftButton = tag('LeftButton')

/** The entity that stands for the right mouse button. */
export const RightButton = tag('RightButton')

/** Where a button went down, in this frame. */
export const MouseDown = component('MouseDown', point, { oneFrame: true })

/** Where the pointer is, for as long as a button is held. */
export const MouseHeld = component('MouseHeld', point)

/** Where a button came up, in this frame. */
export const MouseUp = component('MouseUp', point, { oneFrame: true })

/** Something that can be sent somewhere. It is idle unless it has `MoveTo`. */
export const Mover = tag('Mover')

/** Where a mover is. */
export const Position = component('Position', point)

/** The way that a mover faces, in radians clockwise from east. */
export const Direction = component('Direction', { angle: f32 })

/** Which picture shows a mover. An entity has a view for as long as it has this. */
export const MoverSprite = component('MoverSprite', { name: enumOf('idle', 'moving') })

/** Where a mover is going. */
export const MoveTo = component('MoveTo', point)

/** On a mover for the one frame in which it arrives. */
export const MoveComplete = tag('MoveComplete', { oneFrame: true })
