// The source of the shortcuts that spawn, move and destroy an entity. Each `run` does exactly what its plain twin
// in `rows.ts` does through `Slots`. Each `repeat` declines wherever the long way would throw or do more.
// In the source, `s` is the slot, `a0…` are the columns of table `a`, and `b0…` of `b`.

import { numbered } from '../schema/codegen.ts'
import { SLOTS } from '../schema/entity.ts'
import type { Shortcut } from './shortcut.ts'
import { FREE, LAST_GENERATION, type Slots } from './slots.ts'
import type { Storage } from './storage.ts'
import type { Edge, Table } from './table.ts'

/** Frees slot `s`, whose handle is `h`, given the head of the free list in `f`. */
const RELEASE = `tables[s]=${FREE};handles[s]=${-1 - SLOTS}-h;rows[s]=f;f=s;`

/** The constants of a change that involves these tables. */
function constantsOf(storage: Storage, a: Table, b: Table): Record<string, unknown> {
  const { slots } = storage
  const { handles, tables, rows } = slots
  const columns = { ...numbered('a', a.columns), ...numbered('b', b.columns) }
  return { storage, slots, handles, tables, rows, a, b, emptied: storage.tables.emptied, ...columns }
}

/** Whether slot `s`, which is 0 for a dead handle, is out of reach of a repeat for this table. */
const elsewhere = ({ id }: Table) => `s===0||tables[s]!==${id}||storage.locks!==0`

/** Tells the trackers of table `a` about slot `s`. */
const tell = (method: 'mark' | 'lose') => `for(let i=0;i<a.trackers.length;i++)a.trackers[i].${method}(s);`

/** Takes row `r` out of table `a`. */
function removal({ columns, width, references, hasShared }: Table): string {
  const copies = columns.map((_, k) => `a${k}[r]=a${k}[l];`).join('')
  return `const l=--a.count;if(r!==l){rows[a${width}[l]&0xffffff]=r;${copies}}
${references.map((k) => `a${k}[l]=null;`).join('')}${hasShared ? 'if(!l)emptied.add(a);' : ''}`
}

/** Compiles `moveRow` for one edge. The table that it leads to must have room. */
export function compileMove(storage: Storage, from: Table, { to, pairs, move }: Edge): void {
  let copies = ''
  for (let i = 0; i < pairs.length; i += 2) copies += `b${pairs[i + 1]}[n]=a${pairs[i]}[r];`
  const run = `s=>{const r=rows[s],n=b.count++;${copies}${removal(from)}tables[s]=${to.id};return rows[s]=n}`
  // Only an edge that adds or removes a component is ever asked to repeat.
  const gained = to.stores.find((store) => from.offsetOf(store) < 0)
  const store = gained ?? from.stores.find((store) => to.offsetOf(store) < 0)
  const { info, layout } = store ?? {}
  const other = gained ? 'p?.info!==info' : 'p!==info.type'
  const fill = gained && layout?.fields.length ? `layout.initialise(b.columns,${to.offsetOf(gained)},n,p.cells);` : ''
  const repeat = `(s,p)=>{if(${elsewhere(from)}||${other}||store.hooked||b.count===${to.capacity})return 0;
const n=run(s);${fill}return s}`
  move.compile([storage.slots, from, to], { ...constantsOf(storage, from, to), store, info, layout }, run, repeat)
}

/** Compiles `destroyRow` for one table. */
export function compileDestroy(storage: Storage, table: Table): void {
  const run = `s=>{const r=rows[s],h=handles[s];${removal(table)}if(h>=${LAST_GENERATION})return slots.release(s);
let f=slots.free;${RELEASE}slots.free=f;slots.freeCount++}`
  const repeat = `s=>{if(${elsewhere(table)}||!a.simple)return 0;${tell('lose')}run(s);return s}`
  table.destroy.compile([storage.slots, table], constantsOf(storage, table, table), run, repeat)
}

/** The source of each cell of a new row. It may use `v0…`, the cells of the parts; `k0…`, the constants; and `t`. */
export interface RowValues {
  readonly cells: readonly string[]
  readonly constants: readonly unknown[]
}

/** The pieces of source that both ways of spawning share. The parts are `p0…`, and their `info`s should be `keys`. */
function spawnSource(storage: Storage, table: Table, keys: readonly object[], { cells, constants }: RowValues) {
  const used = keys.flatMap((_, k) => (cells.some((cell) => cell.includes(`v${k}[`)) ? [k] : []))
  return {
    parts: keys.map((_, k) => `p${k}`),
    otherParts: keys.map((_, k) => `||p${k}?.info!==key${k}`).join(''),
    settle: `const r=a.count++;a${table.width}[r]=handles[s]=-1-handles[s];tables[s]=${table.id};rows[s]=r;`,
    locals: (part: (k: number) => string) => `let t${used.map((k) => `,v${k}=${part(k)}.cells`).join('')};`,
    eachCell: (line: (cell: string, k: number) => string) => cells.map(line).join(';').concat(';'),
    constants: { ...constantsOf(storage, table, table), ...numbered('key', keys), ...numbered('k', constants) },
  }
}

/** Compiles the making of a row in a table that has room, from the parts and a reserved slot, or 0 to take a free one. */
export function compileSpawn(
  shortcut: Shortcut<unknown>,
  storage: Storage,
  table: Table,
  keys: readonly object[],
  values: RowValues,
): void {
  const { parts, otherParts, settle, locals, eachCell, constants } = spawnSource(storage, table, keys, values)
  const run = `(p,s)=>{if(s===0){s=slots.free;slots.free=rows[s];slots.freeCount--}
${settle}${locals((k) => `p[${k}]`)}${eachCell((cell, k) => `a${k}[r]=${cell}`)}return s}`
  const repeat = `function(${parts}){if(arguments.length!==${keys.length}${otherParts}||storage.locks!==0
||!a.simple||a.count===${table.capacity}||slots.free===0&&slots.top===handles.length)return 0;
const s=run([${parts}],slots.free===0?slots.take():0);${tell('mark')}return s}`
  shortcut.compile([storage.slots, table], constants, run, repeat)
}

/** Compiles the same in two halves, with the row waiting in `n` from place `o` on. `run` gives its end, or -1 to decline. */
export function compileStaging(
  shortcut: Shortcut<unknown>,
  storage: Storage,
  table: Table,
  keys: readonly object[],
  values: RowValues,
): void {
  const { parts, otherParts, settle, locals, eachCell, constants } = spawnSource(storage, table, keys, values)
  const run = `(n,o,s)=>{if(!a.simple||a.count===${table.capacity})return -1;
${settle}${eachCell((_, k) => `a${k}[r]=n[o+${k}]`)}${tell('mark')}return o+${table.width}}`
  const repeat = `function(n,o,${parts}){if(arguments.length!==${keys.length + 2}${otherParts}||!a.simple
||o+${table.width}>n.length)return 0;${locals((k) => parts[k])}${eachCell((cell, k) => `n[o+${k}]=${cell}`)}return 1}`
  shortcut.compile([storage.slots, table], constants, run, repeat)
}

/** Compiles `settleRows` and `releaseRows`, which serve all tables. */
export function compileBulk(slots: Slots): void {
  const { handles, tables, rows } = slots
  const settle = `(t,r,e,made)=>{let f=slots.free;const n=made.length,reused=Math.min(n,slots.freeCount);
for(let i=0;i<n;i++,r++){let s=f;if(i<reused)f=rows[s];else{s=slots.top++;handles[s]=-1-s}
e[r]=made[i]=handles[s]=-1-handles[s];tables[s]=t;rows[s]=r}slots.free=f;slots.freeCount-=reused}`
  const release = `(e,n)=>{let f=slots.free;slots.freeCount+=n;while(n-->0){const h=e[n],s=h&0xffffff;
if(h<${LAST_GENERATION}){${RELEASE}}else{slots.release(s);slots.freeCount--}}slots.free=f}`
  slots.settleMany.compile([slots], { slots, handles, tables, rows }, settle)
  slots.releaseMany.compile([slots], { slots, handles, tables, rows }, release)
}
