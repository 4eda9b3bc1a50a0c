import { component, f32, Name, object, World } from '@shoaljs/ecs-core'
import { Transform } from '@shoaljs/ecs-core/transform2d'
import { describe, expect, test } from 'vitest'
import {
  Connected,
  client,
  clientOf,
  clientSystem,
  Disconnected,
  lagCompensation,
  memoryNetwork,
  netPrefab,
  networkOf,
  Owner,
  protocol,
  replicate,
  server,
  serverOf,
  serverSystem,
} from '../src/index.ts'
import {
  BAD_LINK,
  Chat,
  Controls,
  Crate,
  collect,
  createRig,
  DT,
  declaration,
  game,
  Health,
  Notice,
  named,
  picture,
} from './game.ts'

const range = (length) => Array.from({ length }, (_, n) => n)

function closureOf(rig, ...args) {
  const { client } = rig.add(...args)
  rig.until(() => client.status === 'closed')
  return client.closure
}

describe('messages', () => {
  test.each(range(6))('arrive once and in order both ways, through loss and a broken connection (seed %i)', (seed) => {
    const rig = createRig({ conditions: { ...BAD_LINK, loss: 0.3, seed } })
    const { world, client } = rig.join()
    const [chats, notices] = [collect(rig.world, Chat), collect(world, Notice)]
    rig.run(600, (n) => {
      if (n % 3 === 0) client.send(Chat, { n: n / 3 })
      rig.server.send(client.id, Notice, { n, text: 'x'.repeat(n % 200) })
      if (n === 300) rig.network.cut()
    })
    rig.run(300)
    expect(chats().map(({ n }) => n)).toEqual(range(200))
    expect(notices().map(({ n }) => n)).toEqual(range(600))
  })

  test('carry their true sender, whatever the client claims', () => {
    const rig = createRig()
    const [a, b] = [rig.join(), rig.add()]
    const chats = collect(rig.world, Chat)
    b.client.send(Chat, { from: a.client.id, text: 'sent before connecting' })
    rig.run(30)
    expect(chats()).toMatchObject([{ from: b.client.id, text: 'sent before connecting' }])
  })

  test('keep their sender when the server passes them on', () => {
    const rig = createRig({ rules: protocol({ ...declaration, toClient: [Chat] }) })
    const [listener, speaker] = [rig.join(), rig.join()]
    const [said, heard] = [rig.world.reader(Chat), collect(listener.world, Chat)]
    speaker.client.send(Chat, { from: 99, text: 'Hello' })
    rig.run(10, () => said.each((chat) => rig.server.broadcast(Chat, chat)))
    expect(heard()).toMatchObject([{ from: speaker.client.id, text: 'Hello' }])
  })

  test('translate handles, and wait for an entity that is still on its way', () => {
    const rig = createRig({ conditions: BAD_LINK })
    const { world, client } = rig.join()
    world.spawnMany(5, Name)
    const [chats, notices] = [collect(rig.world, Chat), collect(world, Notice)]
    const crate = rig.world.spawn(Crate, Name({ value: 'crate' }))
    rig.server.broadcast(Notice, { about: crate })
    rig.until(() => notices().length)
    expect(notices()[0].about).toBe(named(world, 'crate'))
    client.send(Chat, { about: notices()[0].about })
    rig.until(() => chats().length)
    expect(chats()[0].about).toBe(crate)
  })
})

describe('the handshake', () => {
  test('names what differs between two protocols', () => {
    const Mana = component('Mana', { left: f32 })
    const state = [replicate(Transform, { x: 0.1, y: 0.01, rotation: 0.01 }), ...declaration.state.slice(1), Mana]
    const rig = createRig({ conditions: { delay: 0.05 } })
    expect(closureOf(rig, {}, protocol({ ...declaration, state }))).toEqual({
      reason: 'schema',
      detail:
        'The protocols differ: Transform.x is f32 in steps of 0.01 on the server and f32 in steps of 0.1 here; ' +
        'Mana is missing on the server and a component here; Mana.left is missing on the server and f32 here.',
    })
    expect(rig.server.clients).toEqual([])
  })

  test('names a different tick rate', () => {
    const rig = createRig()
    const world = new World({ fixedDt: 1 / 30 }).use(client(game, { transport: rig.network }))
    rig.run(30, () => world.update(DT))
    expect(clientOf(world).closure.detail).toContain('the tick rate is 60 on the server and 30 here')
  })

  test('does not mind the order of declaration', () => {
    const rig = createRig()
    const { state, prefabs } = declaration
    const { world } = rig.add(
      {},
      protocol({ ...declaration, state: state.toReversed(), prefabs: prefabs.toReversed() }),
    )
    rig.run(60)
    expect(picture(world)).toEqual(picture(rig.world))
  })

  test('lets a hook accept, refuse, or fail without harm', () => {
    const admit = ({ credentials }) => (credentials === 'boom' ? JSON.parse('secret') : credentials === 'ok' || 'Who?')
    const rig = createRig({ options: { admit } })
    const joined = collect(rig.world, Connected)
    expect(closureOf(rig, { credentials: 'no' })).toEqual({ reason: 'refused', detail: 'Who?' })
    expect(closureOf(rig, { credentials: 'boom' })).toEqual({ reason: 'refused', detail: 'The server refused.' })
    rig.join({ credentials: 'ok' })
    expect(joined()).toEqual([{ client: 1, credentials: 'ok' }])
    expect(rig.drops[1].detail).toContain('admit threw')
  })

  test('waits for a hook that takes its time, and keeps to the limit on clients meanwhile', async () => {
    const verdicts = []
    const rig = createRig({
      options: { admit: () => new Promise((done) => verdicts.push(done)), limits: { clients: 1 } },
    })
    const [a, b] = [rig.add(), rig.add()]
    rig.run(60)
    expect([a.client.status, verdicts.length]).toEqual(['connecting', 2])
    for (const decide of verdicts) decide(true)
    await Promise.resolve()
    rig.run(30)
    expect([a.client.status, b.client.closure.reason]).toEqual(['connected', 'full'])
  })

  test('is given up when there is no server', () => {
    const rig = createRig()
    const nowhere = memoryNetwork()
    const { client } = rig.add({ transport: nowhere, retry: 2 })
    rig.run(180, () => nowhere.update(DT))
    expect(client.closure).toEqual({ reason: 'lost', detail: 'The server cannot be reached.' })
  })
})

describe('the end of a connection', () => {
  test('a client that comes back in time keeps its id and its entities', () => {
    const rig = createRig({ conditions: BAD_LINK })
    const joined = collect(rig.world, Connected)
    const player = rig.join()
    const { serverEntity } = player
    const doomed = rig.world.spawn(Crate, Name({ value: 'doomed' }))
    rig.run(30)
    rig.network.cut()
    rig.world.destroy(doomed)
    rig.run(1)
    expect(player.client.status).toBe('reconnecting')
    rig.run(90)
    expect([player.client.id, player.serverEntity, joined().length, rig.gone()]).toEqual([1, serverEntity, 1, []])
    expect(picture(player.world)).toEqual(picture(rig.world))
  })

  test('a client that stalls is dropped, the others play on, and it joins anew when it wakes', () => {
    const rig = createRig({ options: { limits: { timeout: 1, reconnect: 1 } } })
    const [sleeper, other] = [rig.join(), rig.join()]
    const ends = collect(sleeper.world, Disconnected)
    sleeper.isPaused = true
    other.client.setInput(Controls, { x: 1 })
    rig.run(150)
    expect(rig.gone()).toMatchObject([{ client: 1, reason: 'timeout' }])
    expect(other.world.query(Owner).count).toBe(1)
    expect(rig.world.get(other.serverEntity, Transform).x).toBeGreaterThan(14)
    sleeper.isPaused = false
    rig.run(60)
    expect([sleeper.client.id, ends()]).toMatchObject([3, [{ client: 1 }]])
    expect(sleeper.world.query(Owner).count).toBe(2)
  })

  test('a client that manages a frame only every few seconds stays in, and sees the game', () => {
    const rig = createRig({ conditions: { delay: 0.05 } })
    const slow = rig.join()
    slow.isPaused = true
    rig.world.spawn(Crate, Name({ value: 'news' }))
    rig.run(2400, (step) => step % 140 || slow.world.update(0.25))
    expect(rig.drops).toEqual([])
    expect(picture(slow.world)).toEqual(picture(rig.world))
  })

  test('leaving, being kicked and a shutdown are each told to the other end', () => {
    const rig = createRig({ conditions: { delay: 0.05 } })
    const [leaver, kicked, last] = [rig.join(), rig.join(), rig.join()]
    const ends = collect(kicked.world, Disconnected)
    leaver.client.disconnect()
    rig.server.kick(kicked.client.id, 'Be nice.')
    rig.run(60)
    expect(rig.gone().map(({ reason }) => reason)).toEqual(['kicked', 'left'])
    expect(ends()).toEqual([{ client: 2, reason: 'kicked', detail: 'Be nice.' }])
    expect([rig.server.clients, rig.world.query(Owner).count]).toEqual([[3], 1])
    rig.world.dispose()
    rig.network.update(1)
    last.world.update(DT)
    expect(last.client.closure.reason).toBe('shutdown')
  })

  test('too many messages drop their sender alone', () => {
    const rig = createRig({ options: { limits: { messageRate: 10 } } })
    const [spammer, talker] = [rig.join(), rig.join()]
    rig.run(300, (step) => {
      for (let i = 0; i < 5; i++) spammer.client.send(Chat)
      if (step % 7 === 0) talker.client.send(Chat)
    })
    expect([spammer.client.closure.reason, talker.client.status]).toEqual(['message-rate', 'connected'])
  })

  test('that an outage held up do not count as too many', () => {
    const rig = createRig()
    const { client } = rig.join()
    const heard = collect(rig.world, Chat)
    rig.network.conditions.loss = 1
    rig.run(480, (step) => step % 3 || client.send(Chat, { n: step / 3 }))
    rig.network.conditions.loss = 0
    rig.run(300, heard)
    expect([client.status, heard().map(({ n }) => n)]).toEqual(['connected', range(160)])
  })

  test('a client whose queue overflows is dropped', () => {
    const rig = createRig({ options: { limits: { queue: 50 } } })
    const [deaf, other] = [rig.join(), rig.join()]
    deaf.isPaused = true
    rig.run(60, () => rig.server.broadcast(Notice))
    expect([rig.gone(), other.client.status]).toMatchObject([[{ client: 1, reason: 'queue' }], 'connected'])
  })
})

test('a client’s input reaches its own entities alone', () => {
  const rig = createRig()
  const [cheat, victim] = [rig.join(), rig.join()]
  // It claims the other player, and moves it by hand too.
  const stolen = cheat.world.query(Owner).toArray()
  cheat.client.setInput(Controls, { x: 1 })
  rig.run(60, () => stolen.map((entity) => cheat.world.set(entity, Owner, { client: cheat.client.id })))
  expect(rig.world.get(cheat.serverEntity, Transform).x).toBeGreaterThan(5)
  expect(rig.world.get(victim.serverEntity, Transform).x).toBe(0)
})

test('one process hosts many worlds, whose bytes something else may carry', () => {
  const rooms = range(50).map((hp) => {
    const host = new World().use(server(game))
    host.spawn(Crate, Health({ hp }))
    const connect = (receiver) => {
      const far = serverOf(host).accept({ send: (bytes) => receiver.receive(bytes), close: () => receiver.closed() })
      return { send: (bytes) => far.receive(bytes), close: () => far.closed() }
    }
    return [host, new World().use(client(game, { transport: { connect } }))]
  })
  for (let step = 0; step < 30; step++) for (const world of rooms.flat()) world.update(DT)
  expect(rooms.map(([, guest]) => guest.get(guest.query(Health).single(), Health).hp)).toEqual(range(50))
})

test('a system runs only where it is declared to, setup and teardown included', () => {
  const log = []
  const logging = (name) => ({
    name,
    setup: (world) => networkOf(world).role,
    when: () => ({ isEmpty: false }),
    update: (_, role) => log.push(`${name} on ${role}`),
    teardown: (_, role) => log.push(`${name} ends on ${role}`),
  })
  const rig = createRig({ systems: [serverSystem(logging('s')), clientSystem(logging('c'))] })
  const { world } = rig.add()
  rig.run(1)
  world.dispose()
  expect(log).toEqual(['s on server', 'c on client', 'c ends on client'])
})

test('the network in memory has the faults that it is given, the same for the same seed', () => {
  const arrivals = (seed) => {
    const network = memoryNetwork({ delay: 0.1, jitter: 0.02, loss: 0.2, duplication: 0.1, reordering: 0.1, seed })
    const got = []
    let now = 0
    network.listen(() => ({ receive: ([high, low]) => got.push([high * 256 + low, now]), closed() {} }))
    const link = network.connect({ receive() {}, closed() {} })
    for (; now < 2300; now++) {
      if (now < 2000) link.send(Uint8Array.of(now >> 8, now))
      network.update(0.001)
    }
    return got
  }
  const got = arrivals(1)
  const distinct = new Set(got.map(([sent]) => sent)).size
  const delays = got.map(([sent, arrived]) => arrived + 1 - sent)
  expect(distinct / 2000).toBeCloseTo(0.8, 1)
  expect(got.length / distinct).toBeCloseTo(1.1, 1)
  expect([Math.min(...delays) >= 80, Math.max(...delays) > 150, Math.max(...delays) <= 221]).toEqual([true, true, true])
  expect(arrivals(1)).toEqual(got)
  expect(arrivals(2)).not.toEqual(got)
})

describe('misuse names the culprit', () => {
  const host = () => createRig().server
  const guest = () => createRig().add().client
  const stray = () => {
    const rig = createRig()
    rig.world.spawn(netPrefab({ name: 'Stray' }))
    rig.run(3)
  }
  test.each([
    ['UNKNOWN_FIELD', 'hq', () => replicate(Health, { hq: true })],
    ['INVALID_ARGUMENT', '"hp"', () => replicate(Health, { hp: 0.5 })],
    ['INVALID_ARGUMENT', 'precision', () => replicate(Transform, { x: 0 })],
    ['INVALID_ARGUMENT', '"view"', () => replicate(component('View', { view: object() }))],
    ['INVALID_ARGUMENT', 'Chat', () => protocol({ name: 'a', state: [Chat] })],
    ['INVALID_ARGUMENT', 'Owner', () => protocol({ name: 'a', state: [Owner] })],
    ['INVALID_ARGUMENT', 'presses', () => protocol({ name: 'a', state: [declaration.input] })],
    ['DUPLICATE_NAME', 'Health', () => protocol({ name: 'a', state: [Health, replicate(Health)] })],
    ['LIMIT', 'no string', () => protocol({ name: 'a', input: Name })],
    ['INVALID_ARGUMENT', 'await', () => server(game, { transport: Promise.resolve() })],
    ['INVALID_ARGUMENT', 'limits.timeout', () => server(game, { limits: { timeout: 5000 } })],
    ['INVALID_ARGUMENT', 'transport', () => client(game, {})],
    ['INVALID_ARGUMENT', 'seconds', () => memoryNetwork({ delay: 75 })],
    ['NO_NETWORK', 'server(', () => new World().addSystems(serverSystem({ name: 'a', update() {} }))],
    ['WRONG_ROLE', 'clientSystem', () => clientOf(createRig().world)],
    ['WRONG_ROLE', 'server already', () => createRig().world.use(client(game, { transport: memoryNetwork() }))],
    ['NOT_IN_PROTOCOL', 'toClient', () => host().broadcast(Chat)],
    ['NOT_IN_PROTOCOL', 'Health', () => guest().setInput(Health, {})],
    ['NOT_IN_PROTOCOL', 'Stray', stray],
    ['INVALID_VALUE', 'Notice.level', () => host().broadcast(Notice, { level: 256 })],
    ['UNKNOWN_FIELD', 'jump', () => guest().setInput(Controls, { jump: true })],
    ['INVALID_ARGUMENT', 'Controls.aim', () => guest().setInput(Controls, { aim: 1e39 })],
    ['INVALID_ARGUMENT', 'client.setInput()', () => guest().setInput(Controls)],
    ['INVALID_ARGUMENT', 'relevance(client, world)', () => createRig({ options: { relevance: () => false } }).join()],
    ['INVALID_ARGUMENT', 'an id', () => lagCompensation(createRig().world.query(Health))({ client: 1 }, () => {})],
    ['INVALID_ARGUMENT', 'callback', () => lagCompensation(createRig().add().world.query(Health))(1)],
    ['LIMIT', '1024', () => guest().send(Chat, { text: 'x'.repeat(2000) })],
  ])('%s: %s', (code, culprit, action) => {
    expect(action).toThrow(expect.objectContaining({ code, message: expect.stringContaining(culprit) }))
  })
})

test.each(['before', 'after'])('a client that is kicked just %s its connection breaks stays out', (when) => {
  const rig = createRig()
  const { client } = rig.join()
  if (when === 'after') rig.network.cut()
  rig.server.kick(client.id, 'Rude')
  rig.network.cut()
  rig.run(120)
  expect([client.closure, rig.server.clients]).toEqual([{ reason: 'kicked', detail: 'Rude' }, []])
})
