import {
  children,
  component,
  FixedStep,
  mut,
  Name,
  object,
  Parent,
  prefab,
  randomFromIndex,
  system,
  tag,
} from '@shoaljs/ecs-core'
import { LocalTransform, Transform, transform2d } from '@shoaljs/ecs-core/transform2d'
import { Body, Collider, physics2d, spatialOf, Velocity } from '@shoaljs/ecs-physics2d'
import { describe, expect, test } from 'vitest'
import {
  clientSystem,
  lagCompensation,
  netPrefab,
  networkOf,
  Owner,
  Predicted,
  protocol,
  Simulated,
  serverSystem,
} from '../src/index.ts'
import {
  BAD_LINK,
  Bang,
  Bullet,
  Controls,
  Crate,
  collect,
  createRig,
  Drone,
  declaration,
  Frozen,
  Fuse,
  fly,
  Gun,
  Health,
  join,
  named,
  picture,
  Speed,
  walk,
} from './game.ts'

const seeds = Array.from({ length: 12 }, (_, seed) => seed)
const xOf = ({ world, entity }) => world.get(entity, Transform).x

/** Changes the player in a way that no client can foresee, so that every snapshot causes a rollback. */
const surprise = serverSystem({
  name: 'surprise',
  setup: (world) => world.query(mut(Health)).with(Gun),
  update: (_, players) => players.each((health) => health.hp++),
})

const use = (plugin) => system({ name: `use ${plugin.name}`, setup: (world) => void world.use(plugin), update() {} })

test.each(seeds)('a player’s own input shows in the next step on a bad link (seed %i)', (seed) => {
  const rig = createRig({ conditions: { ...BAD_LINK, seed } })
  const player = rig.join()
  for (let round = 0; round < 10; round++) {
    const x = round % 2 ? 1 : -1
    const before = xOf(player)
    player.client.setInput(Controls, { x })
    rig.run(1)
    expect((xOf(player) - before) * x).toBeGreaterThan(0.09)
    player.client.setInput(Controls, { x: 0 })
    rig.run(45)
  }
})

test.each([0, 0.03, 0.075, 0.2])('a lone player on a clean link has no rollbacks (delay %f)', (delay) => {
  const random = randomFromIndex(delay)
  const rig = createRig({ conditions: { delay } })
  const player = rig.add()
  rig.until(() => player.entity)
  rig.run(900, () => {
    if (random.next() < 0.2) player.client.setInput(Controls, { x: random.int(-1, 2), fire: random.next() < 0.3 })
  })
  expect(rig.world.get(player.serverEntity, Gun).shots).toBeGreaterThan(30)
  expect(player.client.stats.rollbacks).toBe(0)
})

test('a client keeps just ahead of the server, and follows when the delay changes', () => {
  const rig = createRig({ conditions: { delay: 0.05 } })
  const { client } = rig.join()
  for (const delay of [0.05, 0.25, 0.05, 1, 0]) {
    rig.network.conditions.delay = delay
    rig.run(420)
    const spare = client.tick - rig.server.tick - delay * 60
    expect(spare).toBeGreaterThanOrEqual(1)
    expect(spare).toBeLessThanOrEqual(7)
    expect(Math.abs(client.stats.rtt - 2 * delay)).toBeLessThan(0.04)
    expect(client.viewTick).toBeLessThan(client.serverTick)
  }
  expect([client.tickRate, client.sendRate, rig.server.sendRate]).toEqual([60, 20, 20])
})

test('a client that froze for two seconds catches up', () => {
  const rig = createRig({ conditions: { delay: 0.05 } })
  const player = rig.join()
  player.client.setInput(Controls, { x: 1 })
  rig.run(10)
  player.isPaused = true
  rig.run(120)
  player.isPaused = false
  player.client.setInput(Controls, { x: 0 })
  rig.run(90)
  expect(player.client.tick).toBeGreaterThan(rig.server.tick)
  expect(picture(player.world)).toEqual(picture(rig.world))
  // The server let go of the keys half a second after the last input.
  expect(xOf(player)).toBeLessThan(4.5)
})

test.each(seeds)('each press is applied once, even through an outage (seed %i)', (seed) => {
  const rig = createRig({ conditions: { ...BAD_LINK, loss: 0.3, seed } })
  const player = rig.join()
  rig.until(() => player.entity)
  rig.run(400, (step) => {
    rig.network.conditions.loss = step > 100 && step < 190 ? 1 : 0.3
    if (step % 4 === 0) player.client.setInput(Controls, { fire: true })
    player.client.setInput(Controls, { fire: false })
  })
  rig.run(180)
  expect(rig.world.get(player.serverEntity, Gun).shots).toBe(100)
  expect(picture(player.world)).toEqual(picture(rig.world))
})

test('predicted systems see only what is simulated, at the server’s tick', () => {
  const seen = { server: new Set(), client: new Set() }
  const watch = system({
    name: 'watch',
    group: Predicted,
    setup: (world) => world.query(Name),
    update({ world, time }, names) {
      const { role, tick } = networkOf(world)
      expect([time.tick, time.elapsed]).toEqual([tick, tick * world.fixedDt])
      names.each(({ value }) => seen[role].add(value))
    },
  })
  const rig = createRig({ conditions: BAD_LINK, systems: [join, surprise, watch] })
  rig.world.spawn(Crate, Name({ value: 'interpolated' }))
  rig.world.spawn(Drone, Name({ value: 'predicted' }))
  rig.world.spawn(Bullet, Name({ value: 'mine' }), Owner({ client: 1 }))
  rig.world.spawn(Bullet, Name({ value: 'theirs' }), Owner({ client: 2 }))
  const { world, client } = rig.join()
  expect(world.query(Name).count).toBe(4)
  expect(client.stats.rollbacks).toBeGreaterThan(5)
  expect([...seen.client].sort()).toEqual(['mine', 'predicted'])
  expect(seen.server.size).toBe(4)
})

test('a new predicted entity is brought to the present without moving the others again', () => {
  const rig = createRig({ conditions: { delay: 0.075 } })
  const { world, client } = rig.join()
  const starts = {}
  for (const value of ['first', 'second']) {
    starts[value] = rig.server.tick
    rig.world.spawn(Drone, Speed({ x: 6 }), Name({ value }))
    rig.run(30)
  }
  for (const name in starts) {
    expect(world.get(named(world, name), Transform).x).toBeCloseTo((client.tick - starts[name]) / 10, 4)
  }
  expect(client.stats.rollbacks).toBe(0)
})

test('an entity passes from one owner to another', () => {
  const rig = createRig({ conditions: BAD_LINK })
  const players = [rig.join(), rig.join()]
  const ball = rig.world.spawn(Bullet, Fuse({ ticks: 1e6 }), Name({ value: 'ball' }))
  for (const owner of [...players, players[0]]) {
    rig.world.add(ball, Owner({ client: owner.client.id }))
    rig.run(60)
    const simulated = players.map(({ world }) => world.has(named(world, 'ball'), Simulated))
    expect(simulated).toEqual(players.map((player) => player === owner))
  }
})

describe('a misprediction', () => {
  test('causes one rollback, and is eased in', () => {
    const rig = createRig({ conditions: { delay: 0.075 } })
    const player = rig.join()
    rig.world.set(player.serverEntity, Transform, { x: 2 })
    const xs = [0]
    rig.run(90, () => xs.push(xOf(player)))
    expect(player.client.stats.rollbacks).toBe(1)
    expect(xs.at(-1)).toBe(2)
    for (let i = 1; i < xs.length; i++) expect(xs[i] - xs[i - 1]).toSatisfy((step) => step >= 0 && step < 0.4)
  })

  test('is eased in for the eye alone: fixed steps see the corrected value', () => {
    const seen = new Set()
    const watch = clientSystem({
      name: 'watch',
      group: FixedStep,
      setup: (world) => world.query(Transform),
      update: (_, poses) => poses.each(({ x }) => seen.add(x)),
    })
    const rig = createRig({ systems: [join, watch] })
    rig.world.set(rig.join().serverEntity, Transform, { x: 2 })
    rig.run(60)
    expect([...seen]).toEqual([0, 2])
  })

  test('replays no more than maxRollback ticks, and still settles', () => {
    const rig = createRig({ conditions: { delay: 0.3 } })
    const player = rig.join({ maxRollback: 10 })
    rig.world.set(player.serverEntity, Transform, { y: 2 })
    player.client.setInput(Controls, { x: 1 })
    rig.run(240, (step) => {
      const { replayedTicks, rollbacks } = player.client.stats
      if (step === 60) player.client.setInput(Controls, { x: 0 })
      expect(replayedTicks).toBeLessThanOrEqual(10 * (rollbacks + 1))
    })
    expect(player.client.stats.rollbacks).toBeGreaterThan(0)
    expect(picture(player.world)).toEqual(picture(rig.world))
  })

  test('does not repeat one-off effects', () => {
    const rig = createRig({ conditions: { delay: 0.1 }, systems: [join, fly, walk(), surprise] })
    const { world, client } = rig.join()
    const bangs = collect(world, Bang)
    rig.run(200, (step) => step % 20 || client.setInput(Controls, { fire: true }))
    expect(client.stats.replayedTicks).toBeGreaterThan(500)
    expect(bangs()).toHaveLength(10)
  })
})

describe('a predicted spawn', () => {
  /** Fires once, and gives the client's bullets after each step. */
  function fire(rig, { world, client }, steps) {
    const frames = []
    client.setInput(Controls, { fire: true })
    rig.run(steps, () => frames.push(world.query(Fuse).includeDisabled().toArray()))
    return frames
  }

  test.each(seeds)('keeps one handle from the press to its end, through rollbacks (seed %i)', (seed) => {
    const rig = createRig({ conditions: { ...BAD_LINK, seed }, systems: [join, fly, walk(), surprise] })
    const player = rig.join()
    const frames = fire(rig, player, 40)
    const [bullet] = frames[0]
    expect(frames).toEqual(frames.map(() => [bullet]))
    expect(player.world.get(player.entity, Gun).last).toBe(bullet)
    rig.run(60)
    expect(player.world.query(Fuse).count).toBe(0)
  })

  test.each(seeds)('that dies before the server confirms it is neither doubled nor revived (seed %i)', (seed) => {
    const systems = [join, fly, walk(2 + (seed % 6)), ...(seed < 6 ? [surprise] : [])]
    const rig = createRig({ conditions: { ...BAD_LINK, seed }, systems })
    const player = rig.join()
    expect(fire(rig, player, 90).reduce((text, { length }) => text + length, '')).toMatch(/^1{1,7}0+$/)
    expect(rig.world.get(player.serverEntity, Gun).shots).toBe(1)
  })

  test('keeps what observers gave it, through rollbacks', () => {
    const View = component('View', { picture: object() })
    const rig = createRig({ conditions: { delay: 0.1 }, systems: [join, fly, walk(), surprise] })
    const player = rig.join()
    const { world } = player
    const pictures = new Set()
    world.onAdd(Fuse, (bullet) => {
      const picture = { bullet }
      pictures.add(picture)
      world.add(bullet, View({ picture }))
    })
    world.onRemove(View, (_, { picture }) => pictures.delete(picture))
    const [[bullet]] = fire(rig, player, 30)
    expect([world.get(bullet, View).picture, ...pictures]).toEqual([{ bullet }, { bullet }])
    rig.run(90)
    expect(pictures.size).toBe(0)
  })

  test('starts from a child’s place in a replay too', () => {
    const shoot = system({
      name: 'shoot',
      group: Predicted,
      setup: (world) => world.query(mut(Transform), Controls, Owner),
      update({ world, commands }, players) {
        players.each((pose, { x, fire }, { client }, player) => {
          const [muzzle] = world.children(player)
          if (fire) commands.spawn(Bullet, Owner({ client }), Transform(world.get(muzzle, Transform)))
          pose.x += x / 10
        })
      },
    })
    const rig = createRig({ conditions: { delay: 0.1 }, systems: [use(transform2d()), join, fly, shoot] })
    const player = rig.join()
    player.world.spawn(LocalTransform({ x: 1 }), Parent({ entity: player.entity }))
    rig.world.spawn(LocalTransform({ x: 1 }), Parent({ entity: player.serverEntity }))
    player.client.setInput(Controls, { x: 1 })
    rig.run(10)
    rig.world.set(player.serverEntity, Health, { hp: 1 })
    fire(rig, player, 50)
    expect(player.client.stats.rollbacks).toBe(1)
  })

  test('that a replay would spare still stays dead', () => {
    // It stands for a hit on an interpolated entity, which is elsewhere by the time of the replay.
    const hit = system({
      name: 'hit',
      group: Predicted,
      setup: (world) => world.query(Fuse),
      update: ({ world, commands }, fuses) =>
        fuses.each(({ ticks }, bullet) => ticks === 54 && !networkOf(world).isReplaying && commands.destroy(bullet)),
    })
    const rig = createRig({ conditions: { delay: 0.1 }, systems: [join, fly, walk(), hit, surprise] })
    expect(fire(rig, rig.join(), 90).reduce((text, { length }) => text + length, '')).toMatch(/^1{6}0+$/)
  })

  test('is matched when the press reached the server late', () => {
    const rig = createRig({ conditions: { delay: 0.05 } })
    const player = rig.join()
    rig.network.conditions.loss = 1
    const early = fire(rig, player, 7)
    rig.network.conditions.loss = 0
    rig.run(40, () => expect(player.world.query(Fuse).toArray()).toEqual(early[0]))
    expect(player.client.stats.rollbacks).toBeGreaterThan(0)
  })

  test('that the server never makes is taken away', () => {
    const jam = serverSystem({
      name: 'jam',
      group: FixedStep,
      before: [Predicted],
      setup: (world) => world.query(mut(Controls)),
      update: (_, all) => all.each((controls) => (controls.fire = false)),
    })
    const rig = createRig({ conditions: { delay: 0.075 }, systems: [join, fly, walk(1000), jam] })
    const player = rig.join()
    expect(fire(rig, player, 90).reduce((text, { length }) => text + length, '')).toMatch(/^1+0+$/)
    expect(picture(player.world)).toEqual(picture(rig.world))
  })

  test('of several alike, with children, gives each one entity', () => {
    const Trail = tag('Trail')
    const Spark = netPrefab({ name: 'Spark', mode: 'predicted' }, Frozen)
    const Pellet = netPrefab({ name: 'Pellet', mode: 'predicted' }, Transform, children(prefab(Trail), Spark))
    const blast = system({
      name: 'blast',
      group: Predicted,
      setup: (world) => world.query(Controls),
      update: ({ commands }, all) =>
        all.each(({ fire }) => fire && [1, 2, 3].map((y) => commands.spawn(Pellet, Transform({ y })))),
    })
    const rules = protocol({ ...declaration, prefabs: [...declaration.prefabs, Pellet, Spark] })
    const rig = createRig({ conditions: BAD_LINK, rules, systems: [join, blast, surprise] })
    const { world, client } = rig.join()
    const family = () => world.query(Parent).toArray().sort()
    const parents = () => family().map((child) => world.get(child, Parent).entity)
    client.setInput(Controls, { fire: true })
    rig.run(1)
    const first = [family(), parents()]
    expect(first[0]).toHaveLength(6)
    rig.run(60, () => expect([family(), parents()]).toEqual(first))
  })
})

describe('with physics in the predicted group', () => {
  const physics = use(physics2d({ group: Predicted }))

  test('a predicted body stops at a wall, with no rollback', () => {
    const Ball = netPrefab({ name: 'Ball', mode: 'predicted' }, Transform, Velocity, Collider, Body)
    const rules = protocol({ ...declaration, state: [...declaration.state, Velocity], prefabs: [Ball] })
    const rig = createRig({ conditions: { delay: 0.075 }, rules, systems: [physics] })
    const { world, client } = rig.join()
    for (const each of [world, rig.world]) each.spawn(Transform({ x: 9 }), Collider, Body({ static: true }))
    rig.world.spawn(Ball, Velocity({ x: 6 }))
    rig.run(150)
    expect(world.get(world.query(Velocity).single(), Transform).x).toBe(8)
    expect(client.stats.rollbacks).toBe(0)
  })

  test.each(seeds.slice(0, 5))(
    'a shot at where a target was shown hits, with lag compensation only (seed %i)',
    (seed) => {
      const results = []
      const shoot = serverSystem({
        name: 'shoot',
        group: Predicted,
        setup: (world) => ({
          shooters: world.query(Controls, Owner),
          space: spatialOf(world),
          rewind: lagCompensation(world.query(Speed), spatialOf(world)),
        }),
        update(_, { shooters, space, rewind }) {
          shooters.each(({ fire, aim }, { client }) => {
            const hits = () => !!space.ray(aim, -5, 0, 1)
            if (fire) results.push([hits(), rewind(client, hits), hits()])
          })
        },
      })
      const rig = createRig({ conditions: { ...BAD_LINK, loss: 0, seed }, systems: [physics, join, fly, shoot] })
      rig.world.spawn(Crate, Speed({ x: 12 }), Collider({ radius: 0.1 }), Name({ value: 'target' }))
      const { world, client } = rig.join()
      for (let shot = 0; shot < 10; shot++) {
        // The input of a step goes with that step's view, which is one on from the last.
        client.setInput(Controls, { fire: true, aim: world.get(named(world, 'target'), Transform).x + 0.2 })
        rig.run(20)
      }
      expect(results).toEqual(Array(10).fill([false, true, false]))
    },
  )
})

test('a rewind takes children along, and puts them back', () => {
  const Limb = tag('Limb')
  const arm = prefab(LocalTransform({ x: 2, rotation: 1 }), children(prefab(Limb, LocalTransform({ x: 1, y: 3 }))))
  const Golem = netPrefab({ name: 'Golem' }, Transform({ rotation: 0.5, scaleY: -2 }), Speed({ x: 12 }), children(arm))
  const rules = protocol({ ...declaration, prefabs: [...declaration.prefabs, Golem] })
  const rig = createRig({ conditions: { delay: 0.075 }, rules, systems: [use(transform2d()), join, fly] })
  rig.world.spawn(Golem)
  const { world, client } = rig.join()
  const limbIn = (each) => each.get(each.query(Limb).single(), Transform)
  const shown = new Map()
  rig.run(30, () => shown.set(client.tick, limbIn(world)))
  const present = limbIn(rig.world)
  const past = lagCompensation(rig.world.query(Speed))(client.id, () => limbIn(rig.world))
  for (const [field, value] of Object.entries(shown.get(rig.server.tick))) expect(past[field]).toBeCloseTo(value, 4)
  expect(present.x - past.x).toBeGreaterThan(2)
  expect(limbIn(rig.world)).toEqual(present)
})

test('a timed spawn is not doubled when another entity is brought to the present', () => {
  const timed = system({
    name: 'timed',
    group: Predicted,
    update({ commands, time }) {
      if (time.tick === 200) commands.spawn(Drone, Frozen)
    },
  })
  const rig = createRig({ conditions: { delay: 0.075 }, systems: [join, fly, timed] })
  const spawned = rig.join().world.query().with(Frozen)
  const counts = new Set()
  rig.run(200, () => {
    if (rig.server.tick === 194) rig.world.spawn(Drone)
    counts.add(spawned.count)
  })
  expect([[...counts], spawned.count]).toEqual([[0, 1], 1])
})

test('rollbacks end once all is at rest, on a round trip longer than maxRollback', () => {
  const rig = createRig({ conditions: { delay: 0.15 } })
  const { client, world, entity, serverEntity } = rig.join({ maxRollback: 5 })
  rig.world.set(serverEntity, Transform, { x: 3 })
  rig.run(90)
  const { rollbacks } = client.stats
  rig.run(60)
  expect([world.get(entity, Transform).x, client.stats.rollbacks]).toEqual([3, rollbacks])
})
