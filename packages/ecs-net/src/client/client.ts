import type { Definition, Entity, EventType, Schema, Values, World } from '@shoaljs/ecs-core'
import { Connected, Disconnected, type DisconnectReason } from '../components.ts'
import { fail } from '../misuse.ts'
import type { Network } from '../network.ts'
import type { Layout } from '../protocol/protocol.ts'
import { describeSchema } from '../protocol/schema.ts'
import { valuesOf } from '../state/state.ts'
import { type BitReader, Malformed, widen } from '../wire/bits.ts'
import { writeInputs } from '../wire/inputs.ts'
import { checkValues, decodeMessage, encodeMessage, type Message } from '../wire/messages.ts'
import { MESSAGES, SNAPSHOT, type Welcome } from '../wire/packets.ts'
import { ReliableChannel } from '../wire/reliable.ts'
import { Clock } from './clock.ts'
import type { ClientOptions } from './options.ts'
import { SnapshotReceiver } from './snapshot-receiver.ts'
import { type ClientStatus, Uplink, type UplinkListener } from './uplink.ts'
import { View } from './view.ts'

/** A client's figures, from its start. */
export interface ClientStats {
  /** The recent round trip in seconds, with the wait for a step at each end. */
  readonly rtt: number
  /** How often a prediction was wrong. */
  readonly rollbacks: number
  /** How many ticks have been run again. */
  readonly replayedTicks: number
  /** The bytes that it has handed to its transport. */
  readonly bytesSent: number
  /** The bytes that its transport has handed to it. */
  readonly bytesReceived: number
}

/** A client's end of a game, from `clientOf`. */
export interface Client extends Network {
  /** What the server knows it by, or 0 before it gets in. */
  readonly id: number
  /** How its connection stands. */
  readonly status: ClientStatus
  /** Once it is closed, why. */
  readonly closure: { readonly reason: DisconnectReason; readonly detail: string } | undefined
  /** The tick of the newest snapshot. */
  readonly serverTick: number
  /** The tick, with a fraction, at which interpolated entities are shown. */
  readonly viewTick: number
  /** Its figures as they are now. */
  readonly stats: ClientStats
  /** Writes some fields of the input, from the next tick on. A press that is set to true lasts for exactly one tick. */
  setInput<S extends Schema>(type: Definition<'component', S>, values: Partial<Values<S>>): void
  /** Sends the server a message, which it reads as an event. It waits while the client connects. A replay sends nothing. */
  send<S extends Schema>(type: EventType<S>, values?: Partial<Values<S>>): void
  /** Leaves the game for good. The entities stay as they are. Disposing the world leaves too. */
  disconnect(): void
}

/** How many messages may wait for the server to acknowledge them. */
const QUEUE = 1024
/** For how many seconds a message waits for the entities that it refers to. */
const WAIT_FOR_ENTITIES = 0.5

/** The implementation of `Client`: what a step does on a client. */
export class ClientEnd implements Client, UplinkListener {
  readonly role = 'client'
  readonly tickRate: number
  readonly view: View
  sendRate = 0
  closure: Client['closure']
  readonly #world: World
  readonly #layout: Layout
  readonly #options: ClientOptions
  readonly #uplink: Uplink
  #channel: ReliableChannel
  #session: { clock: Clock; snapshots: SnapshotReceiver } | undefined
  /** Messages that have come, each with the step at which it stops waiting. */
  #inbox: { message: Message; until: number }[] = []
  #hasNews = false
  #hasAnnouncedClosure = false

  constructor(world: World, layout: Layout, options: ClientOptions) {
    const { transport, credentials = '', maxRollback = 40, smoothing = 0.25, timeout = 5, retry = 30 } = options
    const rate = 1 / world.fixedDt
    const schema = describeSchema(layout, world.fixedDt)
    this.tickRate = rate
    this.view = new View(world, layout, maxRollback, smoothing)
    this.#world = world
    this.#layout = layout
    this.#options = options
    this.#channel = new ReliableChannel(rate)
    this.#uplink = new Uplink(
      { transport, schema, credentials, stepsPerSecond: rate, timeout: timeout * rate, retry: retry * rate },
      this,
    )
  }

  get id(): number {
    return this.view.replicas.client
  }

  get status(): ClientStatus {
    return this.#uplink.status
  }

  get tick(): number {
    return this.view.replicas.tick
  }

  get serverTick(): number {
    return this.#session?.snapshots.tick ?? 0
  }

  get viewTick(): number {
    return this.#session?.clock.viewTick ?? 0
  }

  get isReplaying(): boolean {
    return this.view.prediction.isReplaying
  }

  get stats(): ClientStats {
    const { rollbacks, replayedTicks } = this.view.prediction
    const { bytesSent, bytesReceived } = this.#uplink
    const rtt = (this.#session?.clock.roundTrip ?? 0) / this.tickRate
    return { rtt, rollbacks, replayedTicks, bytesSent, bytesReceived }
  }

  setInput(type: Definition, values: object): void {
    const call = 'client.setInput()'
    if (!type || type !== this.#layout.input?.type) {
      fail('NOT_IN_PROTOCOL', `${call}: ${type?.name} is not the input. Make it the protocol's input.`)
    }
    checkValues(type, values, call)
    this.view.inputs.set(values as Record<string, unknown>)
  }

  send(type: EventType, values: object = {}): void {
    const call = 'client.send()'
    const { replicas } = this.view
    // The server has no id for a spawn that it has yet to confirm.
    const ids = { idOf: (entity: Entity) => Math.max(0, replicas.idOf(entity)), entityOf: () => 0 as Entity }
    const bytes = encodeMessage(this.#layout.toServer, 'toServer', type, values, ids, call)
    if (this.isReplaying || this.status === 'closed') return
    if (this.#channel.waiting >= QUEUE) {
      fail('LIMIT', `${call}: ${QUEUE} messages are waiting for the server already. Send fewer, or use the input.`)
    }
    this.#channel.push(bytes)
  }

  disconnect(): void {
    this.#uplink.close('left', 'The client left.')
  }

  welcomed({ client, step: echo, tick, interval }: Welcome): void {
    const { step } = this.#uplink
    const { replicas, prediction } = this.view
    const { interpolationDelay, credentials } = this.#options
    const viewDelay = interpolationDelay === undefined ? 2 * interval : interpolationDelay * this.tickRate
    const clock = new Clock(step, widen(echo, step), tick, viewDelay)
    const before = this.id
    this.#session = { clock, snapshots: new SnapshotReceiver(this.#layout.state, tick) }
    this.sendRate = this.tickRate / interval
    prediction.interval = interval
    replicas.client = client
    replicas.tick = clock.idealTick(step) - 1
    if (!this.#uplink.hasResumed) {
      if (before) {
        this.#channel = new ReliableChannel(this.tickRate)
        this.#inbox = []
        this.#world.emit(Disconnected, { client: before, reason: 'lost', detail: 'The client came back too late.' })
      }
      this.#world.emit(Connected, { client, credentials })
    }
    this.view.clear()
  }

  read(kind: number, reader: BitReader): void {
    const { step } = this.#uplink
    if (kind === SNAPSHOT && this.#session) {
      const { clock, snapshots } = this.#session
      const header = snapshots.read(reader, this.view)
      if (header) clock.measure(step, snapshots.tick, header)
      this.#hasNews = true
    } else if (kind === MESSAGES) {
      const until = step + WAIT_FOR_ENTITIES * this.tickRate
      for (const bytes of this.#channel.receive(reader)) {
        this.#inbox.push({ message: decodeMessage(this.#layout.toClient, bytes), until })
      }
    } else throw new Malformed('it is of no kind that a server may send')
  }

  closed(reason: DisconnectReason, detail: string): void {
    this.closure = { reason, detail }
  }

  /** Begins a step with what has come from the server. */
  receive(): void {
    this.view.smoothing.hide()
    this.#uplink.update()
    this.#deliver()
    if (!this.closure || this.#hasAnnouncedClosure) return
    this.#hasAnnouncedClosure = true
    this.#world.emit(Disconnected, { client: this.id, ...this.closure })
  }

  #deliver(): void {
    const { replicas } = this.view
    const waits = ({ wire, row }: Message) =>
      wire.codecs.some((codec, k) => codec.isRef && row[k] && !replicas.entityOf(row[k] as number))
    while (this.#inbox.length) {
      const { message, until } = this.#inbox[0]
      if (!this.closure && this.#uplink.step < until && waits(message)) return
      this.#inbox.shift()
      this.#world.emit(message.wire.type as EventType, valuesOf(message.wire, message.row, replicas))
    }
  }

  /** Shows the others, corrects and predicts, and sends the input. */
  simulate(): void {
    if (!this.#session || this.status !== 'connected') return
    const { clock, snapshots } = this.#session
    const { step } = this.#uplink
    const { inputs, interpolation, prediction, replicas, spawns } = this.view
    let ticks = clock.pace(step, this.tick, inputs.hasNews)
    if (ticks === undefined) {
      ticks = 1
      replicas.tick = clock.idealTick(step) - 1
      inputs.forget()
      spawns.expire(Number.POSITIVE_INFINITY, 0)
      prediction.restart()
      this.#hasNews = true
    }
    try {
      clock.advanceView(step)
      interpolation.show(clock.viewTick)
      replicas.fillRefs()
      if (this.#hasNews) this.view.catchUp(snapshots.tick, snapshots.completeTick)
      this.#hasNews = false
      for (; ticks > 0; ticks--) {
        inputs.record(this.tick + 1, clock.viewTick)
        prediction.run(this.tick + 1)
      }
    } finally {
      const { tick } = this
      const { newest, arrived } = snapshots
      const packet = { step, newest, arrived, tick, inputs: inputs.latest(tick, snapshots.tick) }
      this.#uplink.send(writeInputs(this.#layout.input?.codecs ?? [], packet))
      for (const messages of this.#channel.flush(step)) this.#uplink.send(messages)
    }
  }
}
