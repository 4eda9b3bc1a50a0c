import { type Plugin, ShoalError, type World } from '@shoaljs/ecs-core'
import type { KernelMode } from './kernel-types.ts'
import { isRecord, refuse } from './misuse.ts'
import { MAX_MEMORY } from './runtime/heap.ts'
import { Machine } from './runtime/machine.ts'
import { canCompile, canShare, coreCount } from './runtime/platform.ts'

/** Options of {@link jobs}. */
export interface JobsOptions {
  /**
   * How many worker threads help the calling one, up to 64. 0 keeps to the calling thread. The default, `'auto'`,
   * is one less than the number of cores, and at most 7.
   */
  workers?: number | 'auto'
  /** The most bytes that the world's WebAssembly memory may grow to: from 32 MiB to the default of 4 GiB. */
  maxMemory?: number
}

/** How one world's kernels are doing, from {@link jobsOf}. Its figures are always current. */
export interface JobsStatus {
  /** How the world's kernels run. */
  readonly mode: KernelMode
  /** How many workers are starting or running. */
  readonly workers: number
  /** How many rows the workers have done so far, in all calls. It depends on timing: keep it out of a simulation. */
  readonly workerRows: number
  /** The size of the world's WebAssembly memory. */
  readonly memoryBytes: number
}

/** What `jobs()` keeps for one world. */
export interface Installation {
  /** Undefined where there is no WebAssembly. */
  readonly machine: Machine | undefined
  readonly status: JobsStatus
}

const MAX_WORKERS = 64
const MAX_AUTO_WORKERS = 7
const MIN_MEMORY = 2 ** 25

const installations = new WeakMap<World, Installation>()
/** Ends the workers of a world that was dropped without `dispose()`. */
const forgotten = /* @__PURE__ */ new FinalizationRegistry<() => void>((stop) => stop())

/** What `jobs()` keeps for a world, which must have it. `call` is for the error. */
export function installationOf(world: World, call: string): Installation {
  const installation = installations.get(world)
  if (installation) return installation
  const fix = 'Call world.use(jobs()) first, before adding the systems that make kernels.'
  throw new ShoalError('NO_JOBS', `${call}: this world does not have jobs(), or was disposed. ${fix}`)
}

/** How a world's kernels are doing, or undefined if it does not have `jobs()`. */
export function jobsOf(world: World): JobsStatus | undefined {
  return installations.get(world)?.status
}

function statusOf(machine: Machine | undefined): JobsStatus {
  return {
    get mode() {
      if (!machine) return 'js'
      return this.workers > 0 ? 'threads' : 'simd'
    },
    // Only starting the workers shows whether they can start.
    get workers() {
      return machine?.pool?.start() ?? 0
    },
    get workerRows() {
      return machine?.pool?.workerRows ?? 0
    },
    get memoryBytes() {
      return machine?.heap.words.byteLength ?? 0
    },
  }
}

const isWhole = (value: unknown, min: number, max: number) =>
  Number.isInteger(value) && (value as number) >= min && (value as number) <= max

/**
 * The plug-in that kernels need: `world.use(jobs())`. It moves the world's columns into one WebAssembly memory, and
 * keeps a pool of workers, which start when first needed and end with the world.
 */
export function jobs(options: JobsOptions = {}): Plugin {
  if (!isRecord(options as unknown)) refuse('jobs()', 'the options', 'an object', options)
  const { workers = 'auto', maxMemory = MAX_MEMORY, ...unknown } = options
  for (const key in unknown) refuse('jobs()', 'an option', 'one of workers, maxMemory', key)
  if (workers !== 'auto' && !isWhole(workers, 0, MAX_WORKERS)) {
    refuse('jobs()', 'workers', `'auto' or a whole number from 0 to ${MAX_WORKERS}`, workers)
  }
  if (!isWhole(maxMemory, MIN_MEMORY, MAX_MEMORY)) {
    refuse('jobs()', 'maxMemory', 'a whole number of bytes from 2 ** 25 to 2 ** 32', maxMemory)
  }
  return {
    name: 'jobs',
    install(world) {
      const wanted = workers === 'auto' ? Math.min(coreCount() - 1, MAX_AUTO_WORKERS) : workers
      const machine = canCompile() ? new Machine(maxMemory, canShare() ? wanted : 0) : undefined
      if (machine) moveColumns(world, machine)
      installations.set(world, { machine, status: statusOf(machine) })
      return () => {
        installations.delete(world)
        machine?.pool?.stop()
      }
    },
  }
}

function moveColumns(world: World, { heap, pool }: Machine): void {
  // The pool's threads keep the heap alive, and the heap must not keep the world alive in turn.
  if (!heap.shared) heap.onDetach = world.remapColumns.bind(world)
  if (pool) forgotten.register(world, pool.stop.bind(pool))
  world.setAllocator(heap)
}
