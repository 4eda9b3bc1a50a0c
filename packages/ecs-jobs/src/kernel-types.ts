import type { Field, Schema } from '@shoaljs/ecs-core'
import type { ListParameter } from './list.ts'

/** How a kernel runs: as SIMD on several threads, as SIMD on the calling one, or as the JavaScript it is. */
export type KernelMode = 'threads' | 'simd' | 'js'

/** A compiled kernel, from {@link kernel}. `Args` is what a call takes. */
export interface Kernel<Args = void> {
  /** Runs the function for every row of the query, and returns when all are done. */
  (args: Args): void
  /** How it runs here. `'threads'` turns to `'simd'` if every worker is lost or cannot start. */
  readonly mode: KernelMode
  /** The WebAssembly that it was compiled to, as text. */
  explain(): string
}

/** Declares what a kernel is called with: `{ dt: f32, players: list({ x: f32, y: f32 }) }`. */
export type KernelParameters = Readonly<Record<string, Field | ListParameter>>

type Item<S extends Schema> = { readonly [K in keyof S]: S[K]['default'] } & {}

/** The arguments that some parameters declare. */
export type KernelArguments<P extends KernelParameters> = {
  readonly [K in keyof P]: P[K] extends ListParameter<infer S>
    ? readonly Item<S>[]
    : P[K] extends Field<infer Value>
      ? Value
      : never
} & {}
