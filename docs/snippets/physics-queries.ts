import { World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { Collider, physics2d, spatialOf } from '@shoaljs/ecs-physics2d'

const WALLS = 1
const ENEMIES = 2

const world = new World().use(physics2d())
world.spawn(Transform({ x: 4 }), Collider({ shape: 'box', width: 1, height: 6, layer: WALLS }))
world.spawn(Transform({ x: 8 }), Collider({ layer: ENEMIES }))
world.spawn(Transform({ y: 9 }), Collider({ layer: ENEMIES }))

const space = spatialOf(world)
console.log('enemies within 10:', space.circle(0, 0, 10, { mask: ENEMIES }).length)

const target = space.nearest(0, 0, { mask: ENEMIES })
if (target) {
  const wall = space.ray(0, 0, target.x, target.y, { mask: WALLS, maxDistance: target.distance })
  console.log(`the nearest is ${target.distance} away,`, wall ? `behind a wall at x = ${wall.x}` : 'in plain sight')
}

// Output:
// enemies within 10: 2
// the nearest is 7.5 away, behind a wall at x = 3.5
