import { children, World } from '@shoaljs/ecs-core'
import { LocalTransform, Transform, transform2d } from '@shoaljs/ecs-core/transform2d'

const world = new World().use(transform2d())
const ship = world.spawn(Transform({ x: 10, rotation: Math.PI / 2 }), children(LocalTransform({ x: 2 })))
world.update(0)

const { x, y } = world.get(world.children(ship)[0], Transform)
console.log(x.toFixed(1), y.toFixed(1))

// Output:
// 10.0 2.0
