declare module 'zzfx' {
  export const ZZFX: {
    volume: number
    buildSamples(...parameters: number[]): number[]
    playSamples(channels: number[][], volume: number, rate: number, pan: number): unknown
  }
}
