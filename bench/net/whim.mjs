/** A new course and aim for a bot, which fires a third of the time. */
export function whim(random) {
  return { x: random.int(-1, 2), y: random.int(-1, 2), aim: random.range(-3, 3), fire: random.next() < 1 / 3 }
}
