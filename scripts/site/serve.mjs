import { preview } from 'vite'

/** Serves a built site on loopback as a plain static host would, under the folder `base`. */
export async function serveSite(site, { port = 0, base = '/' } = {}) {
  const server = await preview({
    root: site,
    base,
    configFile: false,
    appType: 'mpa',
    logLevel: 'error',
    build: { outDir: '.' },
    preview: { host: '127.0.0.1', port },
  })
  return { url: `http://127.0.0.1:${server.httpServer.address().port}${base}`, close: () => server.close() }
}
