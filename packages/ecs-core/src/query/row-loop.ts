// The loop of `each`, in three tiers that give the same results.
//
// 1. One shared loop. It serves few rows, and pages that forbid code generation.
// 2. A loop for each callback, told apart by its source. V8 then inlines the callback and the accessors.
// 3. For a large table that a callback keeps visiting, a loop and cursors in which the columns are
//    constants. It is dropped when the table grows.

import { generate, numbered } from '../schema/codegen.ts'
import type { Position } from './cursor.ts'

/** A user's callback. */
export type Visitor = (...args: unknown[]) => void

/** Calls `visit` for the rows from `start` to `end`. */
export type RowLoop = (
  visit: Visitor,
  s: Position,
  args: unknown[],
  entities: Float64Array,
  start: number,
  end: number,
) => void

/** Calls `visit` with `args` and then `last`, without a spread in the usual cases. */
export function invoke(visit: Visitor, args: unknown[], last: unknown): void {
  if (args.length === 1) visit(args[0], last)
  else if (args.length === 2) visit(args[0], args[1], last)
  else if (args.length === 3) visit(args[0], args[1], args[2], last)
  else if (args.length === 0) visit(last)
  else visit(...args, last)
}

/** The loop of the first tier. */
export const sharedLoop: RowLoop = (visit, position, args, entities, start, end) => {
  for (let i = start; i < end; i++) {
    position.i = i
    invoke(visit, args, entities[i])
  }
}

/** All callbacks with one source and one number of arguments. */
export interface Site {
  readonly loop: RowLoop
  /** How many more shapes of cursor it can meet before V8 gives up on telling them apart. */
  spareShapes: number
  /** How many more tables may get a call of their own from `eachChunk`. Each is a copy of the callback's code. */
  spareCalls: number
}

const sites: Map<string, Site>[] = []
// A shape that has been collected no longer counts against its site.
const shapes = new FinalizationRegistry<Site>((site) => site.spareShapes++)

const names = (count: number) => Array.from({ length: count }, (_, k) => `a${k},`).join('')

/** Whether a callback seems to pass a cursor on, to a function that other systems may call too. Only speed depends on it. */
function passesCursorsOn(source: string, arity: number): boolean {
  const words: string[] = source.replace(/^function[^(]*/, '').match(/[\w$]+\??\.?/g) ?? []
  return words.slice(0, arity).some((word) => words.includes(word, arity))
}

/** The site of a callback. */
export function siteOf(visit: Visitor, arity: number): Site {
  const source = visit.toString()
  sites[arity] ??= new Map()
  let site = sites[arity].get(source)
  if (!site) {
    if (sites[arity].size > 4096) sites[arity].clear()
    const loop = generate<RowLoop>(
      `return(f,s,a,e,i,n)=>{const[${names(arity)}]=a;for(;i<n;i++){s.i=i;f(${names(arity)}e[i])}}`,
    )
    site = {
      loop: loop ?? sharedLoop,
      spareShapes: loop && !passesCursorsOn(source, arity) ? 3 : 0,
      spareCalls: loop ? 64 : 0,
    }
    sites[arity].set(source, site)
  }
  return site
}

const BLOCK = 512

/** A loop of the third tier, over whole tables. `args` hold cursors that are fixed to `position`. */
export function fixedLoop(site: Site, position: Position, args: unknown[]): RowLoop {
  site.spareShapes--
  shapes.register(position, site)
  const call = `s.i=i;f(${names(args.length)}e[i])`
  const constants = { s: position, e: position.table.entities, ...numbered('a', args) }
  const source = `return(f,from,to)=>{for(let i=from&0xffffff,n=to&0x1ffffff;i<n;i++){${call}}}`
  const block = generate(source, constants) as (visit: Visitor, start: number, end: number) => void
  // One long call would stay in code that V8 compiles in mid-loop, which folds no constants.
  return (visit, _position, _args, _entities, start, end) => {
    for (let i = start; i < end; i += BLOCK) block(visit, i, Math.min(end, i + BLOCK))
  }
}

/** Calls an `eachChunk` callback for one table. It first counts down from `spin`. */
export type ChunkCall = (visit: Visitor, spin: number) => void

const calls = new FinalizationRegistry<Site>((site) => site.spareCalls++)

/**
 * A call in which the arguments are constants. Once V8 has optimised it with the callback inlined, the callback's
 * loop sees constant columns. V8 optimises by work done, so a function this short needs to spin to be noticed.
 */
export function fixedCall(site: Site, args: unknown[]): ChunkCall {
  const source = `return(f,n)=>{while(n>0)n--;f(${names(args.length)})}`
  const call = generate<ChunkCall>(source, numbered('a', args)) as ChunkCall
  site.spareCalls--
  calls.register(call, site)
  return call
}
