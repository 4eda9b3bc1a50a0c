// Turns control flow into lane masks.
//
// The compiler walks both sides of every branch with a state: the mask of the rows that get here, and the value
// of each variable in them. Where paths meet, each variable becomes a select. A `return`, `break` or `continue`
// parks the state at its target and goes on with an empty mask; reaching the target joins the parked state back.
// Only loops become control flow in WebAssembly.

import { after, and, carried, FALSE, type Loop, type Node, not, op, or, type Region, ROWS, TRUE } from './graph.ts'
import { flatten, rebuild, widen } from './shapes.ts'
import { boolean, selectValue, type Value, type Variable } from './values.ts'

/** Where a jump lands. Only its identity counts. */
export type Target = symbol

/** The end of the kernel's function. */
export const RETURN: Target = Symbol('return')

interface State {
  readonly mask: Node
  readonly values: Map<Variable, Value>
}

const valueIn = (state: State, variable: Variable) => state.values.get(variable) ?? variable.initial

/** Joins two states. `inA` tells the rows of `a` from those of `b`. */
function join(a: State | undefined, b: State, inA = a?.mask ?? FALSE): State {
  if (!a || a.mask === FALSE) return b
  if (b.mask === FALSE) return a
  const values = new Map<Variable, Value>()
  for (const variable of new Set([...a.values.keys(), ...b.values.keys()])) {
    values.set(variable, selectValue(inA, valueIn(a, variable), valueIn(b, variable)))
  }
  return { mask: or(a.mask, b.mask), values }
}

/** The state of the walk through a kernel. */
export class Flow {
  /** True in the rows where JavaScript would have thrown. */
  readonly failed: Variable = { initial: boolean(FALSE), depth: 0 }
  #state: State = { mask: TRUE, values: new Map() }
  #parked = new Map<Target, State>()
  #region: Region = ROWS

  /** How many loops surround this point. */
  get depth(): number {
    return this.#region.depth - ROWS.depth
  }

  /** Whether any row can get here. */
  get reachable(): boolean {
    return this.#state.mask !== FALSE
  }

  /** The value of a variable here. */
  read(variable: Variable): Value {
    return valueIn(this.#state, variable)
  }

  /** Assigns a variable in the rows that get here. */
  write(variable: Variable, value: Value): void {
    this.#state.values.set(variable, value)
  }

  /** Walks `then` with the rows of `condition` and `otherwise` with the rest, and gives both results. */
  branch<T>(condition: Node, then: () => T, otherwise: () => T): [T, T] {
    const before = this.#state
    const side = (rows: Node, walk: () => T) => {
      const mask = and(before.mask, rows)
      this.#state = { mask, values: new Map(before.values) }
      return { result: walk(), state: this.#state, complete: this.#state.mask === mask }
    }
    const a = side(condition, then)
    const b = side(not(condition), otherwise)
    const joined = join(a.state, b.state, condition)
    this.#state = a.complete && b.complete ? { ...joined, mask: before.mask } : joined
    return [a.result, b.result]
  }

  /** Sends the rows of `when` to a target. */
  jump(target: Target, when = TRUE): void {
    const { mask, values } = this.#state
    this.#park(target, { mask: and(mask, when), values: new Map(values) })
    this.#state = { mask: and(mask, not(when)), values }
  }

  /** Ends the function in the rows of `when`, as a thrown error would. */
  fail(when: Node): void {
    const { mask, values } = this.#state
    if (and(mask, when) === FALSE) return
    this.#park(RETURN, { mask: and(mask, when), values: new Map(values).set(this.failed, boolean(TRUE)) })
    this.#state = { mask: and(mask, not(when)), values }
  }

  /** Takes back the rows that jumped to a target. */
  land(target: Target): void {
    this.#state = join(this.#parked.get(target), this.#state)
    this.#parked.delete(target)
  }

  #park(target: Target, state: State): void {
    if (state.mask !== FALSE) this.#parked.set(target, join(this.#parked.get(target), state))
  }

  /**
   * Builds a loop. `round` walks one round, and gives the scalar condition, the same for all rows, under which
   * that round runs. It is called again until it gives one and the shapes of the variables it assigns have settled.
   * If it gives false, there is no loop: the flow stays as it was, and this gives false too.
   */
  repeat(round: (loop: Loop) => Node | undefined | false): boolean {
    const entry = this.#state
    const parked = this.#parked
    const parent = this.#region
    const shapes = new Map<Variable, Value>()
    for (let settled = false; !settled; ) {
      const loop: Loop = { depth: parent.depth + 1, parent, trips: 1, condition: FALSE }
      const vectors = new Map<Variable, Node[]>()
      const start: State = { mask: TRUE, values: new Map(entry.values) }
      for (const [variable, shape] of shapes) {
        const held = flatten(shape, valueIn(entry, variable)).map((first) => carried(loop, first))
        vectors.set(variable, held)
        start.values.set(variable, rebuild(shape, held))
      }

      // Inside the loop, masks are relative to the rows that begin the round.
      this.#state = { mask: TRUE, values: new Map(start.values) }
      this.#parked = new Map()
      this.#region = loop
      const condition = round(loop)
      this.#region = parent
      if (condition === false) {
        this.#state = entry
        this.#parked = parked
        return false
      }
      const staying = this.#state.mask
      const leaving = this.#parked
      const end = [...leaving.values()].reduce((rest, state) => join(state, rest), this.#state)

      settled = condition !== undefined
      for (const [variable, value] of end.values) {
        if (variable.depth > this.depth || value === valueIn(start, variable)) continue
        const shape = widen(shapes.get(variable) ?? valueIn(entry, variable), value)
        if (shape !== shapes.get(variable)) settled = false
        shapes.set(variable, shape)
      }
      if (!settled || !condition) continue

      const active = leaving.size > 0 ? carried(loop, entry.mask) : entry.mask
      if (leaving.size > 0) active.next = and(active, staying)
      loop.condition = active === TRUE ? condition : op('i32.and', condition, op('v128.any_true', active))
      const values = new Map(entry.values)
      for (const [variable, held] of vectors) {
        const shape = shapes.get(variable) as Value
        const next = selectValue(leaving.size > 0 ? active : TRUE, valueIn(end, variable), valueIn(start, variable))
        for (const [i, vector] of flatten(shape, next).entries()) held[i].next = vector
        values.set(variable, rebuild(shape, held.map(after)))
      }
      this.#parked = parked
      for (const [target, { mask }] of leaving) {
        const left = carried(loop, FALSE)
        left.next = or(left, and(active, mask))
        this.#park(target, { mask: after(left), values: new Map(values) })
      }
      this.#state = { mask: leaving.size > 0 ? after(active) : entry.mask, values }
    }
    return true
  }
}
