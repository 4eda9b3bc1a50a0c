import type { Entity, World } from '@shoaljs/ecs-core'
import type { DisconnectReason } from '../components.ts'
import { checkFunction, checkOptions, checkRange } from '../misuse.ts'
import type { ServerTransport } from '../transport/transport.ts'

/** What a server puts up with. Times are in seconds. */
export interface ServerLimits {
  /** How many clients may play at once, those that may yet come back included. The default is 256. */
  clients: number
  /** How long a client may stay silent, leave snapshots unacknowledged, or take to get in. The default is 5. */
  timeout: number
  /** How long a client whose connection broke or timed out keeps its id and its entities. The default is 10. */
  reconnect: number
  /** The snapshot bytes a second for each client, over which entities take turns by priority. The default is 128,000. */
  bandwidth: number
  /** The packets a second that a client may send. The default is five for each tick. */
  packetRate: number
  /** The messages a second that a client may send. The default is 30. */
  messageRate: number
  /** How many messages may wait for a client to acknowledge them. The default is 1,024. */
  queue: number
  /** How far into the past lag compensation reaches. The default is 0.5. */
  rewind: number
}

/** One who asks to join. */
export interface Applicant {
  /** What the client was given as `credentials`, such as a name or a ticket. Nothing about it is checked. */
  readonly credentials: string
  /** Its address, if the transport knows one. */
  readonly address: string | undefined
}

/** A connection that has ended. */
export interface DroppedConnection {
  /** Its client, or 0 if it never got in. */
  readonly client: number
  /** Its address, if the transport knows one. */
  readonly address: string | undefined
  /** Why, for programs. */
  readonly reason: DisconnectReason
  /** Why, for people. */
  readonly detail: string
}

/** What `server` takes. */
export interface ServerOptions {
  /** Brings clients. Without one, hand them to `serverOf(world).accept`. */
  transport?: ServerTransport
  /** Snapshots a second. The default is 20. It is rounded so that they are a whole number of ticks apart. */
  sendRate?: number
  /** Gives `true` to let a client in, or a text that tells it why not. If it throws or rejects, the client is refused. */
  admit?(applicant: Applicant): boolean | string | Promise<boolean | string>
  /**
   * Is asked for each client and snapshot, and gives a test of how much that client cares for an entity. `false` or 0
   * hides it; a number scales its priority. Children go with their root, and a client always gets its own entities.
   */
  relevance?(client: number, world: World): (entity: Entity) => boolean | number
  /** Is told of every connection that ends, for your logs. It is called during a tick. */
  onDrop?(drop: DroppedConnection): void
  /** The limits that you want other than their default. */
  limits?: Partial<ServerLimits>
}

const RANGES: Record<keyof ServerLimits, [number, number]> = {
  clients: [0, 65_536],
  timeout: [0.1, 60],
  reconnect: [0, 86_400],
  bandwidth: [1000, Number.POSITIVE_INFINITY],
  packetRate: [1, Number.POSITIVE_INFINITY],
  messageRate: [0, Number.POSITIVE_INFINITY],
  queue: [1, 1_000_000],
  rewind: [0, 5],
}

/** Refuses options that make no sense. */
export function checkServerOptions(options: ServerOptions): void {
  const call = 'server()'
  checkOptions(call, options, 'transport sendRate admit relevance onDrop limits')
  const { transport, sendRate = 20, limits = {} } = options
  if (transport !== undefined) checkFunction(call, 'transport.listen (did you await it?)', transport?.listen)
  checkRange(call, 'sendRate', sendRate, 2, 1000)
  for (const key of ['admit', 'relevance', 'onDrop'] as const) {
    if (options[key] !== undefined) checkFunction(call, key, options[key])
  }
  checkOptions(`${call} with limits`, limits, Object.keys(RANGES).join(' '))
  for (const [key, value] of Object.entries(limits)) checkRange(call, `limits.${key}`, value, ...RANGES[key as 'queue'])
}

/** All limits, for a server with this many ticks a second. */
export function limitsOf({ limits }: ServerOptions, tickRate: number): ServerLimits {
  return {
    clients: 256,
    timeout: 5,
    reconnect: 10,
    bandwidth: 128_000,
    packetRate: 5 * Math.max(tickRate, 20),
    messageRate: 30,
    queue: 1024,
    rewind: 0.5,
    ...limits,
  }
}
