import type { Layout, WireType } from './protocol.ts'

const MOST_NAMED = 8

/** All that two ends must agree on, a line for each thing: what it is called, a tab, and what it is. */
export function describeSchema(layout: Layout, fixedDt: number): string {
  const lines = [
    ['the name', layout.name],
    ['the tick rate', `${1 / fixedDt}`],
    ...[...layout.prefabs.keys()].sort().map((name) => [`prefab ${name}`, 'a prefab']),
  ]
  const add = (role: string, types: readonly WireType[]) => {
    for (const { type, codecs } of types) {
      lines.push([role + type.name, `a ${type.kind}`])
      for (const codec of codecs) {
        if (codec.name !== 'prefab' || type.name !== 'Replicated') {
          lines.push([`${role}${type.name}.${codec.name}`, codec.description])
        }
      }
    }
  }
  add('', layout.state)
  add('input ', layout.input ? [layout.input] : [])
  add('toServer ', layout.toServer)
  add('toClient ', layout.toClient)
  return lines.map((line) => line.map((text) => text.replace(/[\t\n]/g, ' ')).join('\t')).join('\n')
}

/** Two 32-bit hashes of a schema. They catch mistakes; they are no defence. */
export function hashSchema(schema: string): [number, number] {
  let [a, b] = [0x811c9dc5, 0x1b873593]
  for (let i = 0; i < schema.length; i++) {
    a = Math.imul(a ^ schema.charCodeAt(i), 0x01000193)
    b = Math.imul((b << 13) | (b >>> 19), 0x5bd1e995) + a
  }
  return [a | 0, b | 0]
}

/** Names what differs between two schemas. */
export function compareSchemas(server: string, client: string): string {
  const parse = (schema: string) => new Map(schema.split('\n').map((line) => line.split('\t') as [string, string]))
  const [theirs, ours] = [parse(server), parse(client)]
  const found = [...new Set([...theirs.keys(), ...ours.keys()])]
    .filter((key) => theirs.get(key) !== ours.get(key))
    .map((key) => `${key} is ${theirs.get(key) ?? 'missing'} on the server and ${ours.get(key) ?? 'missing'} here`)
  const more = found.length > MOST_NAMED ? `; and ${found.length - MOST_NAMED} more` : ''
  return `The protocols differ: ${found.slice(0, MOST_NAMED).join('; ')}${more}.`
}
