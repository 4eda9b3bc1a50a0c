import type { Component, Entity, EventType, Schema, Values, World } from '@shoaljs/ecs-core'
import { Connected, Disconnected, Owner, Replicated, Simulated } from '../components.ts'
import { checkFunction, refuse } from '../misuse.ts'
import type { Network } from '../network.ts'
import type { Layout } from '../protocol/protocol.ts'
import { InputWriter } from '../state/input-writer.ts'
import { createRounding } from '../state/rounding.ts'
import { valuesOf } from '../state/state.ts'
import { Ticker } from '../state/ticker.ts'
import type { Link, Receiver } from '../transport/transport.ts'
import { encodeMessage } from '../wire/messages.ts'
import type { Seat } from './connection.ts'
import { Lobby, type News } from './lobby.ts'
import type { ServerOptions } from './options.ts'
import { Registry } from './registry.ts'
import type { Relevance } from './snapshot-sender.ts'

/** The state of a client's present connection. */
export interface ConnectionStats {
  /** Its address, if the transport knows one. */
  readonly address: string | undefined
  /** The bytes that the server has sent on it. */
  readonly bytesSent: number
  /** The bytes that the server has received on it. */
  readonly bytesReceived: number
}

/** The server's end of a game, from `serverOf`. */
export interface Server extends Network {
  /** The ids of the clients, those that may yet come back included, in the order of joining. */
  readonly clients: number[]
  /** Sends one client a message, which it reads as an event. If that client has gone, nothing happens. */
  send<S extends Schema>(client: number, type: EventType<S>, values?: Partial<Values<S>>): void
  /** Sends all clients a message. */
  broadcast<S extends Schema>(type: EventType<S>, values?: Partial<Values<S>>): void
  /** Drops a client and tells it why. It does not come back by itself. */
  kick(client: number, detail?: string): void
  /** The state of a client's connection, if it has one now. */
  statsOf(client: number): ConnectionStats | undefined
  /** Takes a connection that something else carries, such as a room framework. Feed its packets to what this gives. */
  accept(link: Link): Receiver
}

/** The implementation of `Server`: what a tick does on the server. */
export class ServerEnd implements Server {
  readonly role = 'server'
  readonly isReplaying = false
  readonly lobby: Lobby
  readonly registry: Registry
  readonly #world: World
  readonly #options: ServerOptions
  readonly #ticker: Ticker
  readonly #round: () => void
  readonly #newcomers
  readonly #owned
  readonly #controlled
  readonly #inputs: InputWriter | undefined
  /** The clients that the world has been told of and that have not gone, and the latest that it has been told of. */
  readonly #present = new Set<number>()
  #lastJoined = 0
  #hasAnyGone = false
  #isTickOpen = false

  constructor(world: World, layout: Layout, options: ServerOptions) {
    const { input } = layout
    this.#world = world
    this.#options = options
    this.registry = new Registry(world, layout)
    this.lobby = new Lobby(layout, this.registry, options, world.fixedDt)
    this.lobby.tick = world.time.tick
    this.#ticker = new Ticker(world)
    this.#round = createRounding(world, layout.state, Replicated)
    this.#newcomers = world.query().with(Replicated).without(Simulated)
    this.#owned = world.query(Owner).includeDisabled()
    this.#controlled = input && world.query(Owner).with(input.type as Component)
    this.#inputs = input && new InputWriter(world, input, this.registry)
  }

  get tick(): number {
    return this.lobby.tick
  }

  get tickRate(): number {
    return this.lobby.tickRate
  }

  get sendRate(): number {
    return this.tickRate / this.lobby.interval
  }

  get clients(): number[] {
    return [...this.lobby.seats.keys()]
  }

  #seatOf(client: number, call: string): Seat | undefined {
    if (!Number.isInteger(client)) refuse(call, 'the client', 'an id', client)
    return this.lobby.seats.get(client)
  }

  send(client: number, type: EventType, values: object = {}): void {
    const seat = this.#seatOf(client, 'server.send()')
    this.#post(seat ? [seat] : [], type, values, 'server.send()')
  }

  broadcast(type: EventType, values: object = {}): void {
    this.#post(this.lobby.seats.values(), type, values, 'server.broadcast()')
  }

  #post(seats: Iterable<Seat>, type: EventType, values: object, call: string): void {
    const { layout, limits } = this.lobby
    const bytes = encodeMessage(layout.toClient, 'toClient', type, values, this.registry, call)
    for (const seat of seats) {
      if (seat.channel.waiting < limits.queue) seat.channel.push(bytes)
      else this.lobby.remove(seat, 'queue', `More than ${limits.queue} messages were waiting for the client.`)
    }
  }

  kick(client: number, detail = 'The server dropped the client.'): void {
    const seat = this.#seatOf(client, 'server.kick()')
    if (typeof detail !== 'string') refuse('server.kick()', 'the detail', 'a string', detail)
    if (seat) this.lobby.remove(seat, 'kicked', detail)
  }

  statsOf(client: number): ConnectionStats | undefined {
    const connection = this.#seatOf(client, 'server.statsOf()')?.connection
    if (!connection) return undefined
    return {
      address: connection.link.address,
      bytesSent: connection.bytesSent,
      bytesReceived: connection.bytesReceived,
    }
  }

  accept(link: Link): Receiver {
    for (const key of ['send', 'close'] as const) checkFunction('server.accept()', `link.${key}`, link?.[key])
    const connection = this.lobby.accept(link)
    return { receive: (packet) => connection.receive(packet), closed: () => connection.closed() }
  }

  /** Tells the world what has come since the last tick. */
  beginTick(): void {
    try {
      this.finishTick()
    } finally {
      this.lobby.advance()
      this.#isTickOpen = true
      const news = this.lobby.news.splice(0)
      for (const each of news) this.#announce(each)
      this.#applyInputs()
      for (const each of news) if (each.kind === 'drop') this.#options.onDrop?.(each.drop)
    }
  }

  #announce(news: News): void {
    const world = this.#world
    if (news.kind === 'joined') {
      world.emit(Connected, { client: news.client, credentials: news.credentials })
      this.#present.add(news.client)
      this.#lastJoined = news.client
    } else if (news.kind === 'gone') {
      world.emit(Disconnected, { client: news.client, reason: news.reason, detail: news.detail })
      this.#present.delete(news.client)
      this.#hasAnyGone = true
    } else if (news.kind === 'message') {
      const { wire, row } = news.message
      const values = valuesOf(wire, row, this.registry)
      for (const name of wire.senders) values[name] = news.client
      world.emit(wire.type as EventType, values)
    }
  }

  #applyInputs(): void {
    const { seats } = this.lobby
    this.#controlled?.each((owner, entity) => {
      const seat = seats.get(owner.client)
      if (seat) this.#inputs?.write(entity, seat.input)
    })
    this.#inputs?.finish()
  }

  /** Runs `Predicted` on the values that clients would have. */
  simulate(): void {
    if (!this.#newcomers.isEmpty) this.#newcomers.addAll(Simulated)
    this.#round()
    this.#ticker.run(this.tick)
    this.#round()
  }

  /** Destroys the entities of clients that have gone. A system may spawn one later, in answer to an earlier event. */
  #destroyOrphans(): void {
    const orphans: Entity[] = []
    this.#hasAnyGone = false
    this.#owned.each(({ client }, entity) => {
      if (client && client <= this.#lastJoined && !this.#present.has(client)) orphans.push(entity)
    })
    for (const entity of orphans) this.#world.destroy(entity)
  }

  #relevanceFor(client: number): Relevance | undefined {
    if (!this.#options.relevance) return undefined
    const test = this.#options.relevance(client, this.#world)
    checkFunction('server()', 'what relevance(client, world) returns', test)
    return test
  }

  /** Sends what the tick led to. The commands of `FixedStep` are played back after its last system, so this comes later. */
  finishTick(): void {
    if (!this.#isTickOpen) return
    this.#isTickOpen = false
    const { lobby, registry, tick } = this
    const isSnapshotDue = tick % lobby.interval === 0
    if (this.#hasAnyGone || isSnapshotDue) this.#destroyOrphans()
    if (isSnapshotDue) {
      this.#round()
      const frame = registry.capture(tick, lobby.limits.rewind * lobby.tickRate)
      for (const { client, connection } of lobby.seats.values()) {
        try {
          connection?.sendSnapshot(frame, () => this.#relevanceFor(client))
        } catch (error) {
          registry.fault ??= error
        }
      }
    }
    for (const connection of lobby.connections) connection.update()
    const { fault } = registry
    registry.fault = undefined
    if (fault) throw fault
  }
}
