// The loop of quads.ts in WebAssembly text, step for step. In JavaScript each of its forty or so array accesses is
// checked, which makes it several times slower.
//
// Memory begins with two results, six numbers, the sine table and one block of each column. The other tables have no fixed size, and
// are passed by address. `@name` is short for `(local.get $name)`.
import { SPREAD } from './int-table.ts'
import { ANGLE_STEP, ANGLES, END, NEXT, REPAINTED } from './pass.ts'

/** The rows that are copied in at a time: few enough to stay in the cache until the loop reads them. */
export const BLOCK = 2048

/** Byte addresses. */
export const FULL = 0
export const MISSING = 4
/** Six doubles: left, top, right, bottom, 1 - alpha, time. As arguments they would be boxed for each block. */
export const NUMBERS = 8
export const SIN_COS = 64

/** Each column of `Rows` that the loop reads, with its array type and the instruction that loads it. */
export const COLUMNS = (
  [
    ['transform', ['x', 'y', 'rotation', 'scaleX', 'scaleY'], Float32Array, 'f32.load'],
    ['sprite', ['frame', 'tint'], Uint32Array, 'i32.load'],
    ['sprite', ['alpha', 'anchorX', 'anchorY'], Float32Array, 'f32.load'],
    ['sprite', ['layer'], Int16Array, 'i32.load16_u'],
    ['sprite', ['blend'], Uint8Array, 'i32.load8_u'],
    ['before', ['x', 'y', 'rotation'], Float32Array, 'f32.load'],
    ['before', ['ready'], Uint8Array, 'i32.load8_u'],
    ['animation', ['fps'], Float32Array, 'f32.load'],
    ['animation', ['start'], Float64Array, 'f64.load'],
    ['animation', ['loop'], Uint8Array, 'i32.load8_u'],
  ] as const
)
  .flatMap(([part, fields, Type, load]) => fields.map((field) => ({ part, field, Type, load })))
  // One cache line of padding each, or all columns would compete for the same cache sets.
  .map((column, i) => ({ ...column, address: SIN_COS + 8 * ANGLES + i * (8 * BLOCK + 64) }))

/** The first byte after the fixed part. */
export const FIXED_END = SIN_COS + 8 * ANGLES + COLUMNS.length * (8 * BLOCK + 64)

const shifted = (value: string, bits: number) => `(i32.shl ${value} (i32.const ${bits}))`
const half = (value: string) => `(f32.mul ${value} (f32.const 0.5))`
const shape = (i: number) => `(f32.load offset=${4 * i} @shape)`
const look = (i: number) => `(i32.load offset=${4 * i} @look)`
const locals = (type: string, names: string) => names.replace(/\w+/g, (name) => `(local $${name} ${type})`)
const params = (type: string, names: string) => locals(type, names).replaceAll('(local', '(param')

function cell(name: string): string {
  const { address, Type, load } = COLUMNS.filter(({ part, field }) => `${part}.${field}` === name)[0]
  return `(${load} offset=${address} ${shifted('@row', Math.log2(Type.BYTES_PER_ELEMENT))})`
}

/** `IntTable.get`, into the local `result`. */
function lookUp(result: string, table: string, key: string): string {
  return `
    (local.set $at (i32.shr_s (i32.mul @${key} (i32.const ${SPREAD | 0})) (i32.const 12)))
    (loop $probe
      (local.set $at (i32.and @at @${table}Mask))
      (local.set $to (i32.add @${table} ${shifted('@at', 2)}))
      (local.set $${result} (i32.load offset=4 @to))
      (local.set $at (i32.add @at (i32.const 2)))
      (br_if $probe (i32.and (i32.ge_s @${result} (i32.const 0)) (i32.ne (i32.load @to) @${key}))))`
}

/** One byte of `packColor`, at bit `to`. */
function channel(byte: string, to: number): string {
  const scaled = `(f32.add (f32.mul (f32.convert_i32_s ${byte}) @opacity) (f32.const 0.5))`
  return shifted(`(i32.trunc_f32_s ${scaled})`, to)
}

const readNumber = (name: string, i: number) =>
  `(local.set $${name} (f32.demote_f64 (f64.load (i32.const ${NUMBERS + 8 * i}))))`
const tintByte = (from: number) => `(i32.and (i32.shr_u @tint (i32.const ${from})) (i32.const 255))`
const eased = (name: string) =>
  `(local.set $${name} (f32.add @${name} (f32.mul (f32.sub ${cell(`before.${name}`)} @${name}) @behind)))`
const corner = (i: number, x: string, y: string) =>
  `(f32.store offset=${8 * i} @to ${x}) (f32.store offset=${8 * i + 4} @to ${y})`
const paint = (i: number) => `(i32.store offset=${8 * i} @to ${look(i)}) (i32.store offset=${8 * i + 4} @to @color)`

/** The text of a module that imports `env.memory` and exports `write`. */
export function quadsWat(): string {
  return `(module (import "env" "memory" (memory 1))
  (func (export "write")
    ${params('i32', 'frames framesMask places placesMask shapes looks regions corners paints keys')}
    ${params('i32', 'row count interpolated animated')}
    (result i32)
    ${locals('i32', 'frame firstImage image shape look tint plain color key rowKey region quad at to')}
    ${locals('f32', 'x y rotation turn x0 y0 width height reach alpha opacity rest sin cos')}
    ${locals('f64', 'time whole images steps')}
    ${locals('f32', 'left top right bottom behind')}

    ${['left', 'top', 'right', 'bottom', 'behind'].map(readNumber).join(' ')}
    (local.set $time (f64.load (i32.const ${NUMBERS + 40})))
    ${lookUp('firstImage', 'frames', 'frame')}
    (local.set $key (i32.const -1))
    (local.set $region (i32.const -1))
    (loop $rows
      (block $skip
        (if (i32.ne ${cell('sprite.frame')} @frame) (then
          (local.set $frame ${cell('sprite.frame')})
          ${lookUp('firstImage', 'frames', 'frame')}
          (if (i32.lt_s @firstImage (i32.const 0)) (then
            (local.set $firstImage (i32.const 0))
            (i32.store (i32.const ${MISSING}) @frame)))))
        (local.set $image @firstImage)
        (if @animated (then
          (local.set $images (f64.convert_i32_s (i32.load offset=20 (i32.add @looks ${shifted('@image', 5)}))))
          (local.set $whole (f64.floor (f64.add (f64.const 1e-6)
            (f64.mul (f64.sub @time ${cell('animation.start')}) (f64.promote_f32 ${cell('animation.fps')})))))
          (if ${cell('animation.loop')} (then
            (local.set $whole (f64.sub @whole (f64.mul @images (f64.floor (f64.div @whole @images)))))))
          (if (f64.gt @whole (f64.const 0)) (then
            (local.set $image (i32.add @image (i32.trunc_f64_s (f64.min @whole (f64.sub @images (f64.const 1))))))))))
        (local.set $shape (i32.add @shapes ${shifted('@image', 5)}))
        (local.set $look (i32.add @looks ${shifted('@image', 5)}))

        (local.set $x ${cell('transform.x')})
        (local.set $y ${cell('transform.y')})
        (local.set $rotation ${cell('transform.rotation')})
        (if (i32.and @interpolated ${cell('before.ready')}) (then
          ${eased('x')} ${eased('y')}
          (local.set $turn (f32.sub ${cell('before.rotation')} @rotation))
          (local.set $turn (f32.sub @turn (f32.mul (f32.const ${2 * Math.PI})
            (f32.floor (f32.add (f32.mul @turn (f32.const ${0.5 / Math.PI})) (f32.const 0.5))))))
          (local.set $rotation (f32.add @rotation (f32.mul @turn @behind)))))

        (local.set $x0
          (f32.mul (f32.sub ${shape(0)} (f32.mul ${cell('sprite.anchorX')} ${shape(4)})) ${cell('transform.scaleX')}))
        (local.set $y0
          (f32.mul (f32.sub ${shape(1)} (f32.mul ${cell('sprite.anchorY')} ${shape(5)})) ${cell('transform.scaleY')}))
        (local.set $width (f32.mul ${shape(2)} ${cell('transform.scaleX')}))
        (local.set $height (f32.mul ${shape(3)} ${cell('transform.scaleY')}))
        (local.set $reach (f32.add
          (f32.add (f32.abs (f32.add @x0 ${half('@width')})) (f32.abs (f32.add @y0 ${half('@height')})))
          ${half('(f32.add (f32.abs @width) (f32.abs @height))')}))
        (br_if $skip (i32.eqz (f32.ge (f32.add @x @reach) @left)))
        (br_if $skip (i32.eqz (f32.le (f32.sub @x @reach) @right)))
        (br_if $skip (i32.eqz (f32.ge (f32.add @y @reach) @top)))
        (br_if $skip (i32.eqz (f32.le (f32.sub @y @reach) @bottom)))

        (if (i32.or (i32.ne ${cell('sprite.tint')} @tint) (f32.ne ${cell('sprite.alpha')} @alpha)) (then
          (local.set $tint ${cell('sprite.tint')})
          (local.set $alpha ${cell('sprite.alpha')})
          (local.set $opacity (select (f32.min @alpha (f32.const 1)) (f32.const 0) (f32.gt @alpha (f32.const 0))))
          (local.set $plain (i32.or
            (i32.or ${channel(tintByte(16), 0)} ${channel(tintByte(8), 8)})
            (i32.or ${channel(tintByte(0), 16)} ${channel('(i32.const 255)', 24)})))))
        (br_if $skip (i32.eqz @plain))
        (local.set $color (select (i32.and @plain (i32.const 0xffffff)) @plain ${cell('sprite.blend')}))

        (local.set $rowKey (i32.or ${shifted(look(4), 16)} ${cell('sprite.layer')}))
        (if (i32.ne @rowKey @key) (then
          (local.set $key @rowKey)
          (i32.store (i32.const ${FULL}) @key)
          ${lookUp('region', 'places', 'key')}
          (if (i32.lt_s @region (i32.const 0)) (then (return @row)))
          (local.set $region (i32.add @regions ${shifted('@region', 2)}))))
        (local.set $quad (i32.load offset=${4 * NEXT} @region))
        (if (i32.eq @quad (i32.load offset=${4 * END} @region)) (then (return @row)))
        (i32.store offset=${4 * NEXT} @region (i32.add @quad (i32.const 1)))

        (local.set $steps (f64.mul (f64.promote_f32 @rotation) (f64.const ${1 / ANGLE_STEP})))
        (local.set $whole (f64.nearest @steps))
        (local.set $rest (f32.mul (f32.demote_f64 (f64.sub @steps @whole)) (f32.const ${ANGLE_STEP})))
        ;; Adding 1.5 * 2^52 leaves the whole number in the low bits, with no conversion that could trap.
        (local.set $at (i32.wrap_i64 (i64.reinterpret_f64 (f64.add @steps (f64.const ${1.5 * 2 ** 52})))))
        (local.set $at ${shifted(`(i32.and @at (i32.const ${ANGLES - 1}))`, 3)})
        (local.set $turn (f32.load offset=${SIN_COS} @at))
        (local.set $cos (f32.load offset=${SIN_COS + 4} @at))
        (local.set $sin (f32.add @turn (f32.mul @cos @rest)))
        (local.set $cos (f32.sub @cos (f32.mul @turn @rest)))

        (local.set $to (i32.add @corners ${shifted('@quad', 5)}))
        (local.set $x (f32.add @x (f32.sub (f32.mul @x0 @cos) (f32.mul @y0 @sin))))
        (local.set $y (f32.add @y (f32.add (f32.mul @x0 @sin) (f32.mul @y0 @cos))))
        ${corner(0, '@x', '@y')}
        ${corner(3, '(f32.sub @x (f32.mul @height @sin))', '(f32.add @y (f32.mul @height @cos))')}
        (local.set $x (f32.add @x (f32.mul @width @cos)))
        (local.set $y (f32.add @y (f32.mul @width @sin)))
        ${corner(1, '@x', '@y')}
        ${corner(2, '(f32.sub @x (f32.mul @height @sin))', '(f32.add @y (f32.mul @height @cos))')}

        (local.set $at (i32.add @keys ${shifted('@quad', 3)}))
        (local.set $image (i32.add @image (i32.const 1)))
        (br_if $skip (i32.and (i32.eq (i32.load @at) @image) (i32.eq (i32.load offset=4 @at) @color)))
        (i32.store @at @image)
        (i32.store offset=4 @at @color)
        (local.set $to (i32.add @paints ${shifted('@quad', 5)}))
        ${[0, 1, 2, 3].map(paint).join(' ')}
        (i32.store offset=${4 * REPAINTED} @region (i32.const 1)))
      (br_if $rows (i32.lt_u (local.tee $row (i32.add @row (i32.const 1))) @count)))
    @count))`.replace(/@(\w+)/g, '(local.get $$$1)')
}
