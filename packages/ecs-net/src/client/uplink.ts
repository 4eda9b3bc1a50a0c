import type { DisconnectReason } from '../components.ts'
import { compareSchemas, hashSchema } from '../protocol/schema.ts'
import type { ClientTransport, Link } from '../transport/transport.ts'
import { BitReader, Malformed } from '../wire/bits.ts'
import { Assembler, LARGEST_PACKET } from '../wire/fragments.ts'
import {
  CLOSE,
  FRAGMENT,
  readClose,
  readWelcome,
  WELCOME,
  type Welcome,
  writeClose,
  writeHello,
} from '../wire/packets.ts'

/** How a client's connection stands. It is `'closed'` for good. */
export type ClientStatus = 'connecting' | 'connected' | 'reconnecting' | 'closed'

/** What an uplink tells its client. All of it happens in `update`, or in a call of `close`. */
export interface UplinkListener {
  welcomed(welcome: Welcome): void
  /** A packet of a kind that the uplink does not handle itself. */
  read(kind: number, reader: BitReader): void
  closed(reason: DisconnectReason, detail: string): void
}

/** What an uplink needs to know. Times are in steps. */
export interface UplinkSettings {
  readonly transport: ClientTransport
  readonly schema: string
  readonly credentials: string
  readonly stepsPerSecond: number
  readonly timeout: number
  readonly retry: number
}

/** How many packets wait for a world that is not being updated. The oldest go first. */
const INBOX = 512
const GOODBYES = 3

/** One attempt's link, and what has come on it. */
interface Line {
  link?: Link
  readonly inbox: Uint8Array[]
  readonly assembler: Assembler
  isBroken: boolean
}

/** Gets a client in, and in again after its connection broke. */
export class Uplink {
  status: ClientStatus = 'connecting'
  /** The client's count of its own steps. */
  step = 0
  /** Whether the latest welcome was to the seat that it had before. */
  hasResumed = false
  bytesSent = 0
  bytesReceived = 0
  readonly #settings: UplinkSettings
  readonly #listener: UplinkListener
  readonly #hash: [number, number]
  #line: Line | undefined
  #token: Uint8Array = new Uint8Array(0)
  #heardAt = 0
  /** The step since which it has been trying to get in, how many attempts that took, and when the next is due. */
  #tryingSince = 0
  #attempts = 0
  #attemptAt = 0

  constructor(settings: UplinkSettings, listener: UplinkListener) {
    this.#settings = settings
    this.#listener = listener
    this.#hash = hashSchema(settings.schema)
  }

  /** Begins a step: reads what has come, and does what the connection needs. */
  update(): void {
    const { credentials, timeout, stepsPerSecond } = this.#settings
    if (this.status === 'closed') return
    const step = ++this.step
    if (!this.#line && step >= this.#attemptAt) this.#dial()
    const line = this.#line
    if (!line) return
    for (const packet of line.inbox.splice(0)) if (line === this.#line) this.#read(line, packet)
    if (line !== this.#line) return
    if (line.isBroken)
      this.#lose('lost', this.#token.length ? 'The connection broke.' : 'The server cannot be reached.')
    else if (step - this.#heardAt > timeout) this.#lose('timeout', 'The server does not answer.')
    else if (this.status !== 'connected' && step % Math.ceil(stepsPerSecond / 20) === 0) {
      this.send(writeHello({ step, hash: this.#hash, token: this.#token, credentials }))
    }
  }

  #dial(): void {
    const line: Line = { inbox: [], assembler: new Assembler(), isBroken: false }
    this.#line = line
    this.#heardAt = this.step
    try {
      line.link = this.#settings.transport.connect({
        receive: (packet) => {
          this.bytesReceived += packet.length
          if (line.inbox.push(new Uint8Array(packet.length > LARGEST_PACKET ? [] : packet)) > INBOX) line.inbox.shift()
        },
        closed() {
          line.isBroken = true
        },
      })
    } catch (error) {
      this.#lose('lost', `The transport threw: ${error}`)
    }
  }

  #read(line: Line, arrived: Uint8Array): void {
    this.#heardAt = this.step
    try {
      const packet = arrived[0] === FRAGMENT ? line.assembler.add(arrived) : arrived
      if (!packet) return
      const reader = new BitReader(packet)
      const kind = reader.bits(8)
      if (kind === WELCOME) this.#welcomed(readWelcome(reader))
      else if (kind === CLOSE) this.#dropped(readClose(reader))
      else if (this.status === 'connected') this.#listener.read(kind, reader)
    } catch (error) {
      if (error instanceof Malformed) this.close('malformed', `A packet could not be read: ${error.message}.`)
      else throw error
    }
  }

  #welcomed(welcome: Welcome): void {
    if (this.status === 'connected') return
    this.status = 'connected'
    this.hasResumed = this.#token.length > 0 && this.#token.join() === welcome.token.join()
    this.#token = welcome.token
    this.#listener.welcomed(welcome)
  }

  #dropped({ reason, detail }: { reason: DisconnectReason; detail: string }): void {
    if (reason === 'timeout') this.#lose(reason, detail)
    else this.close(reason, reason === 'schema' ? compareSchemas(detail, this.#settings.schema) : detail)
  }

  #hangUp(): void {
    const link = this.#line?.link
    this.#line = undefined
    link?.close()
  }

  #lose(reason: DisconnectReason, detail: string): void {
    const { retry, stepsPerSecond } = this.#settings
    this.#hangUp()
    if (this.status === 'connected') {
      this.status = 'reconnecting'
      this.#tryingSince = this.step
      this.#attempts = 0
    }
    this.#attemptAt = this.step + Math.min(2, this.#attempts++ / 4) * stepsPerSecond
    if (this.#attemptAt - this.#tryingSince >= retry) this.close(reason, detail)
  }

  send(packet: Uint8Array): void {
    const line = this.#line
    this.bytesSent += packet.length
    try {
      line?.link?.send(packet)
    } catch {
      if (line) line.isBroken = true
    }
  }

  /** Ends the connection for good. */
  close(reason: DisconnectReason, detail: string): void {
    if (this.status === 'closed') return
    this.status = 'closed'
    if (this.#line) for (let i = 0; i < GOODBYES; i++) this.send(writeClose(reason, ''))
    this.#hangUp()
    this.#listener.closed(reason, detail)
  }
}
