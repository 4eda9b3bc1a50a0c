import { Decoder, Encoder, schema, t } from '@colyseus/schema'
import { component, FixedStep, f32, mut, system, World } from '@shoaljs/ecs-core'
import { client, clientOf, memoryNetwork, protocol, Replicated, replicate, server } from '@shoaljs/ecs-net'

const COUNT = 500
const SPEED = 5
const HALF_SIZE = 50
const [WARM_UP, TICKS, INTERVAL] = [120, 1200, 3]

const Position = component('Position', { x: f32, y: f32 })
const Course = component('Course', { heading: f32, goalX: f32, goalY: f32 })

/** Each turns towards a goal nearby at up to `turnRate`, and picks another when it gets there, or after about `patience` seconds. */
const steer = ({ turnRate = 3, patience = 2 }) =>
  system({
    name: 'steer',
    group: FixedStep,
    setup: (world) => world.query(mut(Position), mut(Course)),
    update({ world: { random }, dt }, movers) {
      const near = (at) => Math.max(-HALF_SIZE, Math.min(HALF_SIZE, at + random.range(-10, 10)))
      movers.each((position, course) => {
        const [dx, dy] = [course.goalX - position.x, course.goalY - position.y]
        const turn = Math.atan2(dy, dx) - course.heading
        const shortest = Math.atan2(Math.sin(turn), Math.cos(turn))
        course.heading += Math.max(-turnRate * dt, Math.min(turnRate * dt, shortest))
        position.x += Math.cos(course.heading) * SPEED * dt
        position.y += Math.sin(course.heading) * SPEED * dt
        if (Math.hypot(dx, dy) > 2 && random.next() > dt / patience) return
        course.goalX = near(position.x)
        course.goalY = near(position.y)
      })
    },
  })

/** Runs the movers. Gives Shoal's bytes, with all headers, and the positions at each snapshot. */
function runShoal(habits, faults = {}) {
  const rules = protocol({ name: 'movers', state: [replicate(Position, { x: 0.01, y: 0.01 })] })
  const transport = memoryNetwork({ delay: 0.05, ...faults })
  const host = new World({ seed: 1 })
  let sent = 0
  const counting = {
    listen: (accept) =>
      transport.listen((link) => {
        const send = (packet) => {
          sent += packet.length
          link.send(packet)
        }
        return accept({ ...link, send })
      }),
  }
  const steering = steer(habits)
  host.use(server(rules, { transport: counting })).addSystems(steering)
  const guest = new World().use(client(rules, { transport }))
  for (let i = 0; i < COUNT; i++) {
    const [x, y] = [0, 0].map(() => host.random.range(-HALF_SIZE, HALF_SIZE))
    host.spawn(Replicated, Position({ x, y }), Course({ heading: host.random.range(0, 7), goalX: x, goalY: y }))
  }
  const positionsOf = (world) =>
    world
      .query(Position)
      .toArray()
      .map((entity) => world.get(entity, Position))
  const frames = []
  const run = (ticks, each) => {
    for (let tick = 0; tick < ticks; tick++) {
      for (const part of [transport, host, guest]) part.update(1 / 60)
      if (tick % INTERVAL === 0) each?.()
    }
  }
  run(WARM_UP)
  sent = 0
  run(TICKS, () => frames.push(positionsOf(host)))
  const bytes = sent / COUNT / frames.length
  host.disableSystem(steering)
  run(WARM_UP)
  const listOf = (world) =>
    positionsOf(world)
      .map(({ x, y }) => `${x} ${y}`)
      .sort()
      .join()
  if (listOf(guest) !== listOf(host) || clientOf(guest).closure) throw new Error('The client lost track of the movers.')
  return { bytes, frames }
}

/** The same positions through @colyseus/schema, with fields of one type that hold the position times `scale`. */
function runColyseus(frames, type, scale) {
  const Mover = schema({ x: type(), y: type() }, 'Mover')
  const Room = schema({ movers: t.array(Mover) }, 'Room')
  const [room, copy] = [new Room(), new Room()]
  Encoder.BUFFER_SIZE = 1 << 16
  const [encoder, decoder] = [new Encoder(room), new Decoder(copy)]
  for (let i = 0; i < COUNT; i++) room.movers.push(new Mover())
  let sent = 0
  for (const [index, positions] of frames.entries()) {
    for (const [i, position] of positions.entries()) {
      for (const axis of ['x', 'y']) room.movers[i][axis] = scale ? Math.round(position[axis] * scale) : position[axis]
    }
    const patch = encoder.encode()
    decoder.decode(patch)
    encoder.discardChanges()
    if (index) sent += patch.length
  }
  const isRight = ({ x }, i) => Math.abs(copy.movers[i].x / (scale || 1) - x) < 0.006
  if (!frames.at(-1).every(isRight)) throw new Error('@colyseus/schema lost track of the movers.')
  return sent / COUNT / (frames.length - 1)
}

export async function bytesPerEntity() {
  const { bytes, frames } = runShoal({})
  const unit = 'bytes'
  return [
    {
      label: 'Shoal, precision 0.01, turning at up to 3 rad/s to a new goal every 2 s or less',
      value: bytes,
      unit,
      target: { atMost: 2 },
    },
    {
      label: 'Shoal, never going straight: a new goal five times a second',
      value: runShoal({ patience: 0.2 }).bytes,
      unit,
      target: { atMost: 2 },
    },
    {
      label: 'Shoal, the first with 30 ms jitter and 10% loss',
      value: runShoal({}, { jitter: 0.03, loss: 0.1 }).bytes,
      unit,
    },
    { label: '@colyseus/schema, float32', value: runColyseus(frames, t.float32), unit },
    { label: '@colyseus/schema, int16 in hundredths', value: runColyseus(frames, t.int16, 100), unit },
  ]
}
