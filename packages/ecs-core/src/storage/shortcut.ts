import { generate, WARM_UP } from '../schema/codegen.ts'

/** Something whose arrays a shortcut may hold on to. It must call `dropShortcuts` when it replaces one. */
export interface Host {
  readonly shortcuts: Set<Shortcut<unknown>>
}

/**
 * Generated code for one frequent change, in which the arrays that it touches are constants. V8 then needs a
 * third of the instructions for each access. It lasts until one of those arrays is replaced.
 */
export class Shortcut<Run> {
  run: Run | undefined = undefined
  #uses = 0
  #hosts: readonly Host[] = []

  /** Counts uses of the plain twin. True once, when that has been used enough to be worth compiling. */
  isDue(uses = 1): boolean {
    this.#uses += uses
    return this.#uses >= WARM_UP && this.#uses - uses < WARM_UP
  }

  compile(hosts: readonly Host[], source: string, constants: Record<string, unknown>): void {
    // Hosts would otherwise keep the plans of all prefabs that were ever made on the fly.
    for (const host of hosts) if (host.shortcuts.size >= 4096) dropShortcuts(host)
    this.run = generate(`return ${source}`, constants)
    this.#hosts = hosts
    for (const host of hosts) host.shortcuts.add(this)
  }

  drop(): void {
    for (const host of this.#hosts) host.shortcuts.delete(this)
    this.run = undefined
    this.#uses = 0
    this.#hosts = []
  }
}

/** Drops the shortcuts that hold a host's arrays. */
export function dropShortcuts(host: Host): void {
  for (const shortcut of host.shortcuts) shortcut.drop()
}
