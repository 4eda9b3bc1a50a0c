import { generate, WARM_UP } from '../schema/codegen.ts'
import { type Column, put } from '../schema/column.ts'

type Copy = (from: Column[], fromRow: number, to: Column[], toRow: number) => void

// Keyed by column places and types, so that all tables and worlds with one shape share optimised code.
const compiled = new Map<string, Copy | undefined>()

/** Copies one row between two lists of columns. It compiles itself once it has been used a few times. */
export class RowCopy {
  run: Copy

  /** `pairs` holds, for each column to copy, its place in the source and then in the target. */
  constructor(readonly pairs: readonly number[]) {
    let uses = 0
    const plain: Copy = (from, fromRow, to, toRow) => {
      for (let i = 0; i < pairs.length; i += 2) put(to[pairs[i + 1]], toRow, from[pairs[i]][fromRow])
      if (++uses === WARM_UP && pairs.length <= 256) this.run = compile(pairs, from) ?? plain
    }
    this.run = plain
  }
}

function compile(pairs: readonly number[], from: Column[]): Copy | undefined {
  let body = ''
  for (let i = 0; i < pairs.length; i += 2) {
    body += `b[${pairs[i + 1]}][j]=a[${pairs[i]}][i]/*${from[pairs[i]].constructor.name}*/;`
  }
  if (!compiled.has(body)) compiled.set(body, generate(`return(a,i,b,j)=>{${body}}`))
  return compiled.get(body)
}
