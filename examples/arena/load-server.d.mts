export function loadServer(): Promise<typeof import('./src/server.ts')>
