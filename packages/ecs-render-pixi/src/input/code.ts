import { badArgument } from '../arguments.ts'

type Characters<S extends string> = S extends `${infer Head}${infer Rest}` ? Head | Characters<Rest> : never
type Digit = Characters<'0123456789'>

/** A physical key, as in `KeyboardEvent.code`, or a mouse button. A touch counts as `MouseLeft`. */
export type InputCode =
  | `Key${Characters<'ABCDEFGHIJKLMNOPQRSTUVWXYZ'>}`
  | `Digit${Digit}`
  | `Numpad${Digit | 'Add' | 'Subtract' | 'Multiply' | 'Divide' | 'Decimal' | 'Enter' | 'Equal' | 'Comma'}`
  | `F${Exclude<Digit, '0'> | 10 | 11 | 12}`
  | `Arrow${'Up' | 'Down' | 'Left' | 'Right'}`
  | `${'Shift' | 'Control' | 'Alt' | 'Meta' | 'Bracket'}${'Left' | 'Right'}`
  | `Mouse${'Left' | 'Middle' | 'Right'}`
  | `Intl${'Backslash' | 'Ro' | 'Yen'}`
  | ('Space' | 'Enter' | 'Escape' | 'Tab' | 'Backspace' | 'CapsLock' | 'NumLock' | 'ScrollLock' | 'Pause')
  | ('Insert' | 'Delete' | 'Home' | 'End' | 'PageUp' | 'PageDown' | 'ContextMenu')
  | ('Backquote' | 'Minus' | 'Equal' | 'Backslash' | 'Semicolon' | 'Quote' | 'Comma' | 'Period' | 'Slash')

/** The form of a code. Rare keys that `InputCode` does not list have it too. */
const FORM = /^[A-Z][A-Za-z0-9]+$/

/** Names that have that form, and that other engines or `KeyboardEvent.key` use, but that no key sends. */
const LOOKALIKES =
  /^(Up|Down|Left|Right|Esc|Return|Spacebar|(Left|Right)?(Shift|Ctrl|Control|Alt|Meta)|Ctrl.+|Key(?![A-Z]$).*|Mouse(?!(Left|Middle|Right)$).*|[A-Z]+)$/

/** Whether a key or button can have this code. */
export function isCode(code: unknown): boolean {
  return typeof code === 'string' && FORM.test(code) && !LOOKALIKES.test(code)
}

/** Refuses what cannot be a code, such as the character `'w'`, or `'Shift'` without its side. */
export function checkCode(call: string, code: string): void {
  if (!isCode(code)) {
    throw badArgument(
      `${call}: the code`,
      code,
      `a physical key or button, such as "KeyW", "ArrowUp", "ShiftLeft" or "MouseLeft"`,
    )
  }
}

/** Whether the code is a mouse button. */
export function isButton(code: string): boolean {
  return code.startsWith('Mouse')
}
