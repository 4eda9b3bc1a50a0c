// The worker, and the layout of what it shares with the caller. It is text, because a worker file would have to
// survive every bundler, and a function's own text would have to survive every transform.

/** Words of the board, which all threads read. Those that different threads write lie in different cache lines. */
export const BOARD = {
  /** The next ticket to be taken. Tickets count slices, and go on counting from one job to the next. */
  next: 0,
  /** One past the job's last ticket. */
  end: 16,
  /** Rises whenever a sleeping worker should look up. */
  bell: 17,
  /** How many messages each worker has been sent, or -1 when the pool has stopped. */
  mail: 18,
  program: 19,
  args: 20,
  argWords: 21,
  recordWords: 22,
  /** From here on, three words for each ticket: the record's address, the first row, the number of rows. */
  slices: 32,
}
/** The most slices in one job. A power of two. */
export const MAX_SLICES = 1024

/** Words of a worker's desk, which only that worker and the caller use. */
export const DESK = {
  /** How many trays the worker has filled. */
  filled: 0,
  /** From here on, the ticket that each tray is for. */
  tickets: 1,
  /** How many trays the caller has emptied. */
  emptied: 16,
  /** The worker's own copy of the arguments and the record. */
  copy: 32,
}
/** How many trays a desk has. A power of two. */
export const TRAYS = 8
/** The size of a tray, which holds the results of one slice. */
export const TRAY_BYTES = 32768

/** How long a worker looks for more work before it sleeps, in polls: enough to span the gap between two kernels. */
const POLLS = 20000

/** The program of a worker, as a script or a module, for Node or a browser. */
export const WORKER_SOURCE = `
const { load, store, compareExchange, wait } = Atomics
const programs = []
let memory, words, board, desk, deskAddress, trays
let read = 0

function receive(message) {
  read++
  if (message.memory) {
    ;({ memory, deskAddress, trays } = message)
    words = new Int32Array(memory.buffer)
    board = words.subarray(message.boardAddress / 4)
    desk = words.subarray(deskAddress / 4)
  } else {
    programs[message.id] = new WebAssembly.Instance(message.module, { shoal: { memory } }).exports.rows
  }
  work()
}

function work() {
  for (let polls = 0; ; ) {
    const bell = load(board, ${BOARD.bell})
    const ticket = load(board, ${BOARD.next})
    const waiting = (load(board, ${BOARD.end}) - ticket | 0) > 0
    // Messages arrive only while the event loop runs.
    if (load(board, ${BOARD.mail}) !== read) return
    const filled = desk[${DESK.filled}]
    if (waiting && (filled - load(desk, ${DESK.emptied}) | 0) < ${TRAYS}) {
      take(ticket, filled)
      polls = 0
    } else if (++polls > ${POLLS}) {
      if (wait(board, ${BOARD.bell}, bell, waiting ? 1 : Infinity) !== 'timed-out') polls = 0
    }
  }
}

function take(ticket, filled) {
  const slice = ${BOARD.slices} + (ticket & ${MAX_SLICES - 1}) * 3
  const record = board[slice] >>> 2, from = board[slice + 1], count = board[slice + 2]
  const rows = programs[board[${BOARD.program}]]
  const args = board[${BOARD.args}] >>> 2, argWords = board[${BOARD.argWords}], recordWords = board[${BOARD.recordWords}]
  for (let i = 0; i < argWords; i++) desk[${DESK.copy} + i] = words[args + i]
  for (let i = 0; i < recordWords; i++) desk[${DESK.copy} + argWords + i] = words[record + i]
  // The caller changes nothing while a ticket is untaken. So if this succeeds, all the above was read whole.
  if (compareExchange(board, ${BOARD.next}, ticket, ticket + 1) !== ticket) return
  const copy = deskAddress + ${DESK.copy * 4}, tray = filled & ${TRAYS - 1}
  try {
    if (rows(copy, copy + argWords * 4, from, count, trays + tray * ${TRAY_BYTES})) return
  } catch {
    return
  }
  desk[${DESK.tickets} + tray] = ticket
  store(desk, ${DESK.filled}, filled + 1)
}

const port = globalThis.process?.getBuiltinModule?.('node:worker_threads')?.parentPort
if (port) port.on('message', receive)
else onmessage = (event) => receive(event.data)
`
