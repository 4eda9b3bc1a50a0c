import type { Plugin, World } from '@shoaljs/ecs-core'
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

/** What `jobs()` keeps for one world. */
export interface Installation {
  /** Undefined where there is no WebAssembly. */
  readonly machine: Machine | undefined
}

const MAX_WORKERS = 64
const MAX_AUTO_WORKERS = 7
const MIN_MEMORY = 2 ** 25

const installations = new WeakMap<World, Installation>()
/** Ends the workers of a world that was dropped without `dispose()`. */
const forgotten = /* @__PURE__ */ new FinalizationRegistry<() => void>((stop) => stop())

/** What `jobs()` keeps for a world, if it is in use there. */
export function installationOf(world: World): Installation | undefined {
  return installations.get(world)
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
      installations.set(world, { machine })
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
