import { component, enumOf, f32, mut, World } from '@shoaljs/ecs-core'
import { jobs, kernel, list } from '@shoaljs/ecs-jobs'

const Position = component('Position', { x: f32, y: f32 })
const Aim = component('Aim', { angle: f32, mood: enumOf('idle', 'hunting') })

const world = new World().use(jobs())
const near = world.spawn(Position({ x: 3, y: -4 }), Aim)
const far = world.spawn(Position({ x: 90, y: 0 }), Aim)

const look = kernel(
  world.query(mut(Aim), Position),
  { sight: f32, players: list({ x: f32, y: f32 }) },
  (aim, pos, { sight, players }) => {
    let best = sight ** 2
    let dx = 0
    let dy = 0
    for (const player of players) {
      const distance = (player.x - pos.x) ** 2 + (player.y - pos.y) ** 2
      if (distance >= best) continue
      best = distance
      dx = player.x - pos.x
      dy = player.y - pos.y
    }
    aim.mood = best < sight ** 2 ? 'hunting' : 'idle'
    if (aim.mood === 'hunting') aim.angle = Math.atan2(dy, dx)
  },
)

const players = [
  { x: -20, y: 0 },
  { x: 3, y: 0 },
]
look({ sight: 30, players })

for (const enemy of [near, far]) {
  const { mood, angle } = world.get(enemy, Aim)
  console.log(mood, angle.toFixed(2))
}
world.dispose()
// Output:
// hunting 1.57
// idle 0.00
