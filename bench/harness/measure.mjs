// Runs one library's entry in one case, in Node or in a page.
//
// An entry is a function that sets up and returns `{ ops, run, total, expected }`. A call of `run` does `ops`
// operations, and afterwards `total()` must equal `expected(runs)`. It may add `prepare`, which is called
// before each run and not timed; `close`; or, in place of all those, `samples` that it has taken itself.

const WARM_UP_MS = 400
const BATCH_MS = 20
const SAMPLES = 15

async function timeBatch(work, runs) {
  await work.prepare?.()
  const { run } = work
  const start = performance.now()
  for (let i = 0; i < runs; i++) run()
  return performance.now() - start
}

/** The samples of an entry: nanoseconds for each operation, unless the entry takes its own. */
export async function measure(library, name, options = {}) {
  await library.playOther?.()
  const work = await library[name](options)
  if (work.samples) return work.samples
  let runs = 0
  let batch = 1
  for (let spent = 0, rounds = 0; spent < (work.warmUpMs ?? WARM_UP_MS) || rounds < 3; rounds++) {
    const ms = await timeBatch(work, batch)
    spent += ms
    runs += batch
    if (!work.prepare) batch = Math.max(1, Math.min(batch * 4, Math.round((batch * BATCH_MS) / Math.max(ms, 0.01))))
  }
  const samples = []
  for (let spent = 0; samples.length < SAMPLES && (spent < 2000 || samples.length < 3); runs += batch) {
    const ms = await timeBatch(work, batch)
    spent += ms
    samples.push((ms * 1e6) / batch / work.ops)
  }
  const [total, expected] = [work.total(), work.expected(runs)]
  if (total !== expected) throw new Error(`${name} is wrong: after ${runs} runs its total is ${total}, not ${expected}`)
  await work.close?.()
  return samples
}
