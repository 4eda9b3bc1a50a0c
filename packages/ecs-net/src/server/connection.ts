import type { DisconnectReason } from '../components.ts'
import type { Layout } from '../protocol/protocol.ts'
import type { Row } from '../state/state.ts'
import type { Link, Receiver } from '../transport/transport.ts'
import { BitReader, Malformed, widen } from '../wire/bits.ts'
import { split } from '../wire/fragments.ts'
import { readInputs } from '../wire/inputs.ts'
import { decodeMessage, type Message } from '../wire/messages.ts'
import {
  CLOSE,
  HELLO,
  type Hello,
  INPUT,
  MESSAGES,
  PACKET_SIZE,
  readClose,
  readHello,
  VERSION,
  writeClose,
  writeWelcome,
} from '../wire/packets.ts'
import type { ReliableChannel } from '../wire/reliable.ts'
import { Allowance } from './allowance.ts'
import type { Frame } from './frame.ts'
import { InputBuffer } from './input-buffer.ts'
import type { ServerLimits } from './options.ts'
import type { Registry } from './registry.ts'
import { type Relevance, SnapshotSender } from './snapshot-sender.ts'

/** A client's place in the game. It outlasts a connection that breaks. */
export interface Seat {
  readonly client: number
  readonly token: Uint8Array
  readonly channel: ReliableChannel
  readonly messages: Allowance
  connection: Connection | undefined
  /** Without a connection: how the last one ended, and the tick at which the seat is given up. */
  vacancy: { reason: DisconnectReason; detail: string; until: number } | undefined
  /** Its input for the current tick. */
  input: Row
}

/** What a connection needs of its server. */
export interface Host {
  readonly layout: Layout
  readonly limits: ServerLimits
  readonly registry: Registry
  readonly neutralInput: Row
  readonly tick: number
  readonly tickRate: number
  readonly interval: number
  /** Decides on a connection's first hello, now or later, by calling its `sit` or `end`. */
  greet(connection: Connection, hello: Hello): void
  deliver(seat: Seat, message: Message): void
  ended(connection: Connection, reason: DisconnectReason, detail: string): void
}

/** The goodbye is not acknowledged, so it is sent this many times. */
const GOODBYES = 3
/** A client that has acknowledged nothing for a second gets only one snapshot in this many. */
const TRICKLE = 5

/** The server's end of one link. Whatever arrives on it can end this connection, and nothing else. */
export class Connection implements Receiver {
  seat: Seat | undefined
  readonly inputs: InputBuffer
  isOpen = true
  bytesSent = 0
  bytesReceived = 0
  readonly link: Link
  readonly #host: Host
  readonly #packetSize: number
  readonly #packets: Allowance
  #snapshots: SnapshotSender | undefined
  /** The step of the latest hello, and the tick when it came. */
  #hello: { step: number; tick: number } | undefined
  /** The client's newest step, the tick when that came, and the worst lag since the last snapshot. */
  #clock: { step: number; tick: number; lag: number; isReported: boolean } | undefined
  /** The last tick at which the client showed that it keeps up. */
  #aliveAt: number
  #splits = 0
  #skipped = 0

  constructor(host: Host, link: Link) {
    this.#host = host
    this.link = link
    this.#packetSize = Math.max(PACKET_SIZE, link.maxPacketSize ?? 0)
    this.#packets = new Allowance(host.limits.packetRate, host.tick / host.tickRate)
    this.#aliveAt = host.tick
    this.inputs = new InputBuffer(host.layout.input, host.neutralInput, host.tickRate)
  }

  receive(packet: Uint8Array): void {
    if (!this.isOpen) return
    const { limits, tick, tickRate } = this.#host
    try {
      if (!(packet instanceof Uint8Array)) throw new Malformed('it is not bytes')
      this.bytesReceived += packet.length
      if (packet.length > PACKET_SIZE) this.end('packet-size', `A packet was longer than ${PACKET_SIZE} bytes.`)
      else if (!this.#packets.take(tick / tickRate)) {
        this.end('packet-rate', `More than ${limits.packetRate} packets a second were sent.`)
      } else this.#read(new BitReader(packet))
    } catch (error) {
      if (!(error instanceof Malformed)) throw error
      this.end('malformed', `A packet could not be read: ${error.message}.`)
    }
  }

  closed(): void {
    this.end('lost', 'The connection broke.')
  }

  #read(reader: BitReader): void {
    const kind = reader.bits(8)
    this.seat?.messages.hear(this.#host.tick / this.#host.tickRate)
    if (kind === HELLO) this.#readHello(reader)
    else if (kind === CLOSE) {
      readClose(reader)
      this.end('left', 'The client left.')
    } else if (kind === INPUT && this.seat) this.#readInputs(reader)
    else if (kind === MESSAGES && this.seat) this.#readMessages(reader, this.seat)
    else throw new Malformed('it is of no kind that a client may send now')
  }

  #readHello(reader: BitReader): void {
    const hello = readHello(reader)
    const isFirst = !this.#hello
    this.#hello = { step: hello?.step ?? 0, tick: this.#host.tick }
    if (!hello) this.end('refused', `The server speaks version ${VERSION} of the wire format, and the client another.`)
    else if (isFirst) this.#host.greet(this, hello)
    else this.#welcome()
  }

  /** Lets the client in. */
  sit(seat: Seat): void {
    const { registry, limits, interval, tickRate, tick } = this.#host
    const budget = (limits.bandwidth * interval) / tickRate
    this.seat = seat
    this.#aliveAt = tick
    this.#snapshots = new SnapshotSender(registry, seat.client, this.#packetSize, budget)
    this.#welcome()
  }

  #welcome(): void {
    if (!this.seat || !this.#hello) return
    const { client, token } = this.seat
    this.send(writeWelcome({ client, token, ...this.#hello, interval: this.#host.interval }))
  }

  #readInputs(reader: BitReader): void {
    const { layout, tick } = this.#host
    const packet = readInputs(layout.input?.codecs ?? [], reader)
    const step = widen(packet.step, this.#clock?.step ?? packet.step)
    const lag = tick + 1 - step
    this.#clock ??= { step, tick, lag, isReported: false }
    const clock = this.#clock
    if (step > clock.step) {
      clock.step = step
      clock.tick = tick
    }
    clock.lag = clock.isReported ? lag : Math.max(clock.lag, lag)
    clock.isReported = false
    this.inputs.add(packet, tick)
    if (this.#snapshots?.acknowledge(packet.newest, packet.arrived)) this.#aliveAt = tick
  }

  #readMessages(reader: BitReader, seat: Seat): void {
    const { layout, limits, tick, tickRate } = this.#host
    for (const bytes of seat.channel.receive(reader)) {
      if (!seat.messages.take(tick / tickRate)) {
        this.end('message-rate', `More than ${limits.messageRate} messages a second were sent.`)
        return
      }
      this.#host.deliver(seat, decodeMessage(layout.toServer, bytes))
    }
  }

  /** Ends the connection if it has stalled, and else sends the messages that are due. */
  update(): void {
    const { tick, tickRate, limits } = this.#host
    if (tick - this.#aliveAt > limits.timeout * tickRate) {
      const what = this.seat ? 'acknowledged no snapshot' : 'did not get in'
      this.end('timeout', `The client ${what} for ${limits.timeout} seconds.`)
    } else if (this.#clock) for (const packet of this.seat?.channel.flush(tick) ?? []) this.send(packet)
  }

  /** Sends a snapshot, once the client has shown that its welcome arrived. */
  sendSnapshot(frame: Frame, relevance: () => Relevance | undefined): void {
    const clock = this.#clock
    if (!clock || !this.#snapshots) return
    if (frame.tick - this.#aliveAt > this.#host.tickRate && ++this.#skipped % TRICKLE) return
    clock.isReported = true
    const report = { echo: clock.step, held: frame.tick - clock.tick, lag: clock.lag }
    for (const packet of this.#snapshots.write(frame, report, relevance())) this.send(packet)
  }

  send(packet: Uint8Array): void {
    if (!this.isOpen) return
    try {
      this.#transmit(packet)
    } catch {
      this.closed()
    }
  }

  #transmit(packet: Uint8Array): void {
    for (const piece of packet.length > this.#packetSize ? split(packet, this.#packetSize, this.#splits++) : [packet]) {
      this.bytesSent += piece.length
      this.link.send(piece)
    }
  }

  /** Hangs up. The client is told `told`, if that is to differ from the detail in the log. */
  end(reason: DisconnectReason, detail: string, told = detail): void {
    if (!this.isOpen) return
    this.isOpen = false
    this.#snapshots = undefined
    this.#host.ended(this, reason, detail)
    try {
      if (reason !== 'lost') for (let i = 0; i < GOODBYES; i++) this.#transmit(writeClose(reason, told))
      this.link.close()
    } catch {
      // A link that cannot even be closed is as good as closed.
    }
  }
}
