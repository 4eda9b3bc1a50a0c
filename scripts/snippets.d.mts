/** The page with each snippet's fence holding the current text of its file. */
export function withSnippets(page: string): string
