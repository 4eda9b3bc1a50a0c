import { generate, WARM_UP } from '../schema/codegen.ts'

/** Something whose arrays a shortcut may hold on to. It must call `dropShortcuts` when it replaces one. */
export interface Host {
  readonly shortcuts: Set<Shortcut<unknown>>
}

const decline = () => 0

/**
 * Generated code for one frequent change, in which the arrays that it touches are constants. V8 then needs a
 * third of the instructions for each access. It lasts until one of those arrays is replaced.
 */
export class Shortcut<Run> {
  /** Makes the change, and checks nothing. */
  run: Run | undefined = undefined
  /** Takes what a user passed. If that asks for this very change and nothing is in its way, makes it; else gives 0. */
  repeat: (...args: unknown[]) => number = decline
  #uses = 0
  #hosts: readonly Host[] = []

  /** Counts uses of the plain twin. True once, when that has been used enough to be worth compiling. */
  isDue(uses = 1): boolean {
    this.#uses += uses
    return this.#uses >= WARM_UP && this.#uses - uses < WARM_UP
  }

  /** `run` and `repeat` are the sources of those functions. The second may call the first. */
  compile(hosts: readonly Host[], constants: Record<string, unknown>, run: string, repeat = '()=>0'): void {
    // Hosts would otherwise keep the plans of all prefabs that were ever made on the fly.
    for (const host of hosts) if (host.shortcuts.size >= 4096) dropShortcuts(host)
    const made = generate<[Run, typeof decline]>(`const run=${run};return[run,${repeat}]`, constants)
    if (!made) return
    ;[this.run, this.repeat] = made
    this.#hosts = hosts
    for (const host of hosts) host.shortcuts.add(this)
  }

  drop(): void {
    for (const host of this.#hosts) host.shortcuts.delete(this)
    this.run = undefined
    this.repeat = decline
    this.#uses = 0
    this.#hosts = []
  }
}

/** Drops the shortcuts that hold a host's arrays. */
export function dropShortcuts(host: Host): void {
  for (const shortcut of host.shortcuts) shortcut.drop()
}

/**
 * The shortcut for the latest change of each kind. Changes come in runs, so the world asks it to `repeat` before
 * it looks up a store, a plan, a table or an edge.
 */
export class Latest {
  /** `repeat(...parts)` gives the slot. */
  spawn: Shortcut<unknown> = NONE
  /** `repeat(slot)` */
  destroy: Shortcut<unknown> = NONE
  /** `repeat(slot, part)` */
  add: Shortcut<unknown> = NONE
  /** `repeat(slot, type)` */
  remove: Shortcut<unknown> = NONE
}

const NONE = new Shortcut()
