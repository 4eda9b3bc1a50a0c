/**
 * Kernels: plain functions over a query, compiled to WebAssembly SIMD and spread over threads.
 *
 * @module
 */

export { type JobsOptions, type JobsStatus, jobs, jobsOf } from './jobs.ts'
export { kernel } from './kernel.ts'
export type { Kernel, KernelArguments, KernelMode, KernelParameters } from './kernel-types.ts'
export { type ListParameter, list } from './list.ts'
