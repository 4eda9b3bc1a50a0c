import type { DisconnectReason } from '../components.ts'
import type { Layout } from '../protocol/protocol.ts'
import { describeSchema, hashSchema } from '../protocol/schema.ts'
import { type Row, rowOf } from '../state/state.ts'
import type { Link } from '../transport/transport.ts'
import type { Message } from '../wire/messages.ts'
import { type Hello, TOKEN_SIZE } from '../wire/packets.ts'
import { ReliableChannel } from '../wire/reliable.ts'
import { Allowance } from './allowance.ts'
import { Connection, type Host, type Seat } from './connection.ts'
import { type DroppedConnection, limitsOf, type ServerLimits, type ServerOptions } from './options.ts'
import type { Registry } from './registry.ts'

/** What the world has yet to be told. Packets arrive at any time, but the world hears of them when a tick begins. */
export type News =
  | { kind: 'joined'; client: number; credentials: string }
  | { kind: 'message'; client: number; message: Message }
  | { kind: 'gone'; client: number; reason: DisconnectReason; detail: string }
  | { kind: 'drop'; drop: DroppedConnection }

/** How many connections beyond the limit on clients may be on their way in. */
const SPARE_CONNECTIONS = 64
/** The most characters of a text that a client is told. */
const DETAIL = 300
/** How many kicked clients are remembered. */
const KICKS = 1024

const keyOf = (token: Uint8Array) => token.join()

/** Who is connected, who may come in, and who may come back. */
export class Lobby implements Host {
  tick = 0
  news: News[] = []
  readonly limits: ServerLimits
  readonly neutralInput: Row
  readonly tickRate: number
  readonly interval: number
  readonly seats = new Map<number, Seat>()
  readonly connections = new Set<Connection>()
  readonly #admit: NonNullable<ServerOptions['admit']>
  readonly #schema: string
  readonly #hash: string
  readonly #byToken = new Map<string, Seat>()
  /** By token, what kicked clients are told if they missed it and come back. */
  readonly #kicked = new Map<string, string>()
  #lastClient = 0
  #closed = false

  constructor(
    readonly layout: Layout,
    readonly registry: Registry,
    options: ServerOptions,
    fixedDt: number,
  ) {
    this.tickRate = 1 / fixedDt
    this.interval = Math.max(1, Math.round(this.tickRate / (options.sendRate ?? 20)))
    this.limits = limitsOf(options, this.tickRate)
    this.neutralInput = layout.input ? rowOf(layout.input, {}, registry) : []
    this.#admit = options.admit ?? (() => true)
    this.#schema = describeSchema(layout, fixedDt)
    this.#hash = hashSchema(this.#schema).join()
  }

  accept(link: Link): Connection {
    const connection = new Connection(this, link)
    this.connections.add(connection)
    if (this.#closed) connection.end('shutdown', 'The server has stopped.')
    else if (this.connections.size > this.limits.clients + SPARE_CONNECTIONS) {
      // The longest waiting makes way, or connections that say nothing could keep everybody out.
      for (const other of this.connections) {
        if (other.seat) continue
        other.end('full', 'Too many are connecting at once.')
        break
      }
    }
    return connection
  }

  greet(connection: Connection, { hash, token, credentials }: Hello): void {
    const known = this.#byToken.get(keyOf(token))
    const kick = this.#kicked.get(keyOf(token))
    if (hash.join() !== this.#hash) connection.end('schema', 'The client has another protocol.', this.#schema)
    else if (kick !== undefined) connection.end('kicked', kick)
    else if (known) {
      known.connection?.end('lost', 'The client came back on another connection.')
      this.#seat(connection, known)
    } else if (this.#hasRoomFor(connection)) {
      const decide = (verdict: unknown) => this.#decide(connection, credentials, verdict)
      const failed = (error: unknown) => connection.end('refused', `admit threw: ${error}`, 'The server refused.')
      try {
        const verdict = this.#admit({ credentials, address: connection.link.address })
        if (typeof verdict === 'object') Promise.resolve(verdict).then(decide, failed)
        else decide(verdict)
      } catch (error) {
        failed(error)
      }
    }
  }

  #hasRoomFor(connection: Connection): boolean {
    if (this.seats.size >= this.limits.clients)
      connection.end('full', `The server takes ${this.limits.clients} clients.`)
    return connection.isOpen
  }

  #decide(connection: Connection, credentials: string, verdict: unknown): void {
    if (verdict !== true) {
      connection.end('refused', typeof verdict === 'string' ? verdict.slice(0, DETAIL) : 'The server refused.')
    }
    if (!this.#hasRoomFor(connection)) return
    const seat: Seat = {
      client: ++this.#lastClient,
      token: crypto.getRandomValues(new Uint8Array(TOKEN_SIZE)),
      channel: new ReliableChannel(this.tickRate),
      messages: new Allowance(this.limits.messageRate, this.tick / this.tickRate),
      connection: undefined,
      vacancy: undefined,
      input: this.neutralInput,
    }
    this.seats.set(seat.client, seat)
    this.#byToken.set(keyOf(seat.token), seat)
    this.news.push({ kind: 'joined', client: seat.client, credentials })
    this.#seat(connection, seat)
  }

  #seat(connection: Connection, seat: Seat): void {
    seat.connection = connection
    seat.vacancy = undefined
    connection.sit(seat)
  }

  deliver({ client }: Seat, message: Message): void {
    this.news.push({ kind: 'message', client, message })
  }

  ended(connection: Connection, reason: DisconnectReason, detail: string): void {
    const { seat, link } = connection
    this.connections.delete(connection)
    if (this.#closed) return
    this.news.push({ kind: 'drop', drop: { client: seat?.client ?? 0, address: link.address, reason, detail } })
    if (!seat) return
    seat.connection = undefined
    seat.vacancy = { reason, detail, until: this.tick + this.limits.reconnect * this.tickRate }
    if (reason !== 'lost' && reason !== 'timeout') this.remove(seat, reason, detail)
  }

  /** Takes a client's seat away for good. */
  remove(seat: Seat, reason: DisconnectReason, detail: string): void {
    if (seat.connection) seat.connection.end(reason, detail.slice(0, DETAIL))
    else if (this.seats.delete(seat.client)) {
      this.#byToken.delete(keyOf(seat.token))
      if (reason === 'kicked') this.#kicked.set(keyOf(seat.token), detail.slice(0, DETAIL))
      if (this.#kicked.size > KICKS) this.#kicked.delete(this.#kicked.keys().next().value as string)
      this.news.push({ kind: 'gone', client: seat.client, reason, detail })
    }
  }

  /** Begins a tick: gives up the seats whose time is over, and takes each client's input. */
  advance(): void {
    this.tick++
    for (const seat of this.seats.values()) {
      const { connection, vacancy } = seat
      seat.input = connection?.inputs.take(this.tick) ?? this.neutralInput
      if (vacancy && this.tick >= vacancy.until) this.remove(seat, vacancy.reason, vacancy.detail)
    }
  }

  close(): void {
    this.#closed = true
    for (const connection of this.connections) connection.end('shutdown', 'The server has stopped.')
    this.seats.clear()
    this.#byToken.clear()
  }
}
