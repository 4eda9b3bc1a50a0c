// The source of the shortcuts that spawn, move and destroy an entity. Each does exactly what its plain twin in
// `rows.ts` does through `Slots`. In it, `s` is the slot, `a0…` are the columns of table `a`, and `b0…` of `b`.

import { numbered } from '../schema/codegen.ts'
import { SLOTS } from '../schema/entity.ts'
import type { Shortcut } from './shortcut.ts'
import { FREE, LAST_GENERATION, type Slots } from './slots.ts'
import type { Storage } from './storage.ts'
import type { Edge, Table } from './table.ts'

/** Frees slot `s`, whose handle is `h`, given the head of the free list in `f`. */
const RELEASE = `tables[s]=${FREE};handles[s]=${-1 - SLOTS}-h;rows[s]=f;f=s;`

function compile(
  shortcut: Shortcut<unknown>,
  storage: Storage,
  a: Table,
  b: Table,
  source: string,
  more?: object,
): void {
  const { slots } = storage
  const { handles, tables, rows } = slots
  const constants = { slots, handles, tables, rows, a, b, emptied: storage.tables.emptied, ...more }
  shortcut.compile([slots, a, b], source, { ...constants, ...numbered('a', a.columns), ...numbered('b', b.columns) })
}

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
  const source = `s=>{const r=rows[s],n=b.count++;${copies}${removal(from)}tables[s]=${to.id};return rows[s]=n}`
  compile(move, storage, from, to, source)
}

/** Compiles `destroyRow` for one table. */
export function compileDestroy(storage: Storage, table: Table): void {
  const source = `s=>{const r=rows[s],h=handles[s];${removal(table)}if(h>=${LAST_GENERATION})return slots.release(s);
let f=slots.free;${RELEASE}slots.free=f;slots.freeCount++}`
  compile(table.destroy, storage, table, table, source)
}

/**
 * Compiles the making of a row in a table that has room. The shortcut takes the parts `p` and a reserved or
 * prepared slot, or 0 to take a free one; `fill` writes row `r` from the parts, and may use `constants`.
 */
export function compileSpawn(
  shortcut: Shortcut<unknown>,
  storage: Storage,
  table: Table,
  fill: string,
  constants: object,
): void {
  const source = `(p,s)=>{if(!s){s=slots.free;slots.free=rows[s];slots.freeCount--}
const r=a.count++;a${table.width}[r]=handles[s]=-1-handles[s];tables[s]=${table.id};rows[s]=r;${fill}return s}`
  compile(shortcut, storage, table, table, source, constants)
}

/** Compiles `settleRows` and `releaseRows`, which serve all tables. */
export function compileBulk(slots: Slots): void {
  const { handles, tables, rows } = slots
  const settle = `(t,r,e,made)=>{let f=slots.free;const n=made.length,reused=Math.min(n,slots.freeCount);
for(let i=0;i<n;i++,r++){let s=f;if(i<reused)f=rows[s];else{s=slots.top++;handles[s]=-1-s}
e[r]=made[i]=handles[s]=-1-handles[s];tables[s]=t;rows[s]=r}slots.free=f;slots.freeCount-=reused}`
  const release = `(e,n)=>{let f=slots.free;slots.freeCount+=n;while(n-->0){const h=e[n],s=h&0xffffff;
if(h<${LAST_GENERATION}){${RELEASE}}else{slots.release(s);slots.freeCount--}}slots.free=f}`
  slots.settleMany.compile([slots], settle, { slots, handles, tables, rows })
  slots.releaseMany.compile([slots], release, { slots, handles, tables, rows })
}
