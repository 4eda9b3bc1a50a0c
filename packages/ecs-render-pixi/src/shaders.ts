// Built from Pixi's shader bits, so that they follow its transforms, tints and render groups in WebGL and WebGPU alike.
// Vertex colours arrive premultiplied. A colour with alpha 0 then adds to what is behind it, which is how additive
// sprites share a draw call with the others.
import {
  compileHighShaderGlProgram,
  compileHighShaderGpuProgram,
  type GlProgram,
  type GpuProgram,
  localUniformBit,
  localUniformBitGl,
  roundPixelsBit,
  roundPixelsBitGl,
  Shader,
  type TextureSource,
} from 'pixi.js'

type Programs = { glProgram: GlProgram; gpuProgram: GpuProgram }
type Stage = { header?: string; main: string }

const FRAGMENTS = {
  plain: { gl: { main: 'outColor = vec4(1.0);' }, gpu: { main: 'outColor = vec4<f32>(1.0);' } },
  premultiplied: sampling(''),
  straight: sampling('outColor = vec4(outColor.rgb * outColor.a, outColor.a);'),
}

function sampling(then: string): { gl: Stage; gpu: Stage } {
  return {
    gl: { header: 'uniform sampler2D uTexture;', main: `outColor = texture(uTexture, vUV); ${then}` },
    gpu: {
      header: '@group(2) @binding(0) var uTexture: texture_2d<f32>;\n@group(2) @binding(1) var uSampler: sampler;\n',
      main: `outColor = textureSample(uTexture, uSampler, vUV); ${then}`,
    },
  }
}

const compiled: Partial<Record<keyof typeof FRAGMENTS, Programs>> = {}

function programs(kind: keyof typeof FRAGMENTS): Programs {
  const name = `shoal-${kind}`
  const { gl, gpu } = FRAGMENTS[kind]
  const main = 'vColor *= aColor;'
  const glBit = { name, vertex: { header: 'in vec4 aColor;\n', main }, fragment: gl }
  const gpuBit = { name, vertex: { header: '@in aColor: vec4<f32>;\n', main }, fragment: gpu }
  compiled[kind] ??= {
    glProgram: compileHighShaderGlProgram({ name, bits: [localUniformBitGl, glBit, roundPixelsBitGl] }),
    gpuProgram: compileHighShaderGpuProgram({ name, bits: [localUniformBit, gpuBit, roundPixelsBit] }),
  }
  return compiled[kind]
}

/** Draws vertex colours. */
export function colorShader(): Shader {
  return new Shader({ ...programs('plain'), resources: {} })
}

/** Draws a texture, tinted by vertex colours. */
export function textureShader(source: TextureSource): Shader {
  const kind = source.alphaMode === 'no-premultiply-alpha' ? 'straight' : 'premultiplied'
  return new Shader({ ...programs(kind), resources: { uTexture: source, uSampler: source.style } })
}
