// What is added to three's lit materials: glow, and the light pool. A pool has far more lights than
// three can shade with, so they are in a texture, and each tile of the screen lists those that reach it.
import {
  DataTexture,
  FloatType,
  type Material,
  Matrix4,
  MeshStandardMaterial,
  RedFormat,
  RGBAFormat,
  type WebGLProgramParametersWithUniforms,
} from "three";

export const POOL = { lightsMax: 255, texelsPerLight: 3, tilesAcross: 16, lightsPerTileMax: 24 };

export const poolUniforms = {
  /** A row for each light, in view space: place and range, colour and outer cosine, aim and inner. */
  poolLights: { value: table(POOL.texelsPerLight, POOL.lightsMax, 4) },
  /** A row for each tile: how many lights, then their rows. */
  poolTiles: { value: table(POOL.lightsPerTileMax + 1, POOL.tilesAcross ** 2, 1) },
  poolProjection: { value: new Matrix4() },
  poolIsLit: { value: false },
};

const DECLARATIONS = `
  uniform highp sampler2D poolLights, poolTiles;
  uniform mat4 poolProjection;
  uniform bool poolIsLit;
  varying float glowing;
`;

const LIGHT = `
  totalEmissiveRadiance += diffuseColor.rgb * glowing;
  if (poolIsLit) {
    vec4 clip = poolProjection * vec4(-vViewPosition, 1.0);
    ivec2 cell = ivec2(clamp(clip.xy / clip.w * 0.5 + 0.5, 0.0, 0.999) * ${POOL.tilesAcross}.0);
    int tile = cell.y * ${POOL.tilesAcross} + cell.x;
    int count = int(texelFetch(poolTiles, ivec2(0, tile), 0).r);
    for (int i = 1; i <= count; i++) {
      int row = int(texelFetch(poolTiles, ivec2(i, tile), 0).r);
      vec4 place = texelFetch(poolLights, ivec2(0, row), 0);
      vec3 toLight = place.xyz + vViewPosition;
      float metres = max(length(toLight), 1e-4);
      if (metres >= place.w) continue;
      vec4 tint = texelFetch(poolLights, ivec2(1, row), 0);
      vec4 aim = texelFetch(poolLights, ivec2(2, row), 0);
      float cone = smoothstep(tint.w, aim.w, dot(toLight, aim.xyz) / metres);
      float share = saturate(dot(normal, toLight) / metres) * getDistanceAttenuation(metres, place.w, 2.0);
      reflectedLight.directDiffuse += tint.rgb * cone * share * BRDF_Lambert(diffuseColor.rgb);
    }
  }`;

/** What glows is seen from farther off in fog, as a city's lights are. */
const THIN_FOG = `
  #ifdef FOG_EXP2
    float thinned = fogDensity / (1.0 + min(glowing, 1.0));
    float fogDensity = thinned;
  #endif
`;

/** `glow` is the same all over, or with "attribute" is that of each vertex. */
export function shade(material: Material, glow: number | "attribute"): void {
  if (!(material instanceof MeshStandardMaterial)) return;
  const source = glow === "attribute" ? "attribute" : "uniform";
  material.customProgramCacheKey = () => source;
  material.onBeforeCompile = (shader: WebGLProgramParametersWithUniforms) => {
    Object.assign(shader.uniforms, poolUniforms, { glow: { value: glow } });
    shader.vertexShader = `${source} float glow;\nvarying float glowing;\n${shader.vertexShader}`;
    shader.vertexShader = after(shader.vertexShader, "begin_vertex", "\nglowing = glow;");
    shader.fragmentShader = after(
      DECLARATIONS + shader.fragmentShader,
      "lights_fragment_end",
      LIGHT,
    ).replace("#include <fog_fragment>", `${THIN_FOG}$&`);
  };
}

export function after(source: string, chunk: string, more: string): string {
  return source.replace(`#include <${chunk}>`, `$&${more}`);
}

function table(width: number, height: number, channels: 1 | 4): DataTexture {
  const data = new Float32Array(width * height * channels);
  const texture = new DataTexture(
    data,
    width,
    height,
    channels === 1 ? RedFormat : RGBAFormat,
    FloatType,
  );
  texture.needsUpdate = true;
  return texture;
}
