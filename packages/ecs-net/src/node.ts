/**
 * The WebSocket transports for Node. Keep this entry out of what a browser loads.
 *
 * @module @shoaljs/ecs-net/node
 */

export {
  type WebSocketServerOptions,
  type WebSocketTransport,
  webSocketClient,
  webSocketServer,
} from './transport/websocket-node.ts'
