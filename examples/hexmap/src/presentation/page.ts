/** An element of index.html. */
export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type
}

/** Tells the user what went wrong, and what came of it. */
export function showProblem(error: unknown, outcome: string): void {
  byId('message').textContent = `${outcome} ${error instanceof Error ? error.message : error}`
  byId('problem').hidden = false
}

/** Takes the message away. */
export function clearProblem(): void {
  byId('problem').hidden = true
}
