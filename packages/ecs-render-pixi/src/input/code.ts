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

/** Refuses what cannot be a code, such as the character `'w'`. */
export function checkCode(call: string, code: string): void {
  if (typeof code !== 'string' || !/^[A-Z][A-Za-z0-9]+$/.test(code)) {
    throw badArgument(`${call}: the code`, code, `a physical key or button, such as "KeyW", "Space" or "MouseLeft"`)
  }
}

/** Whether the code is a mouse button. */
export function isButton(code: string): boolean {
  return code.startsWith('Mouse')
}
