// Every emitter's particles, in one draw call. Nothing is simulated: a particle's place follows from
// its emitter's GUID and pose, its number, and the time. Emitters have been running since before
// time 0, so a stopped world shows a whole plume.
import type { Components } from "@livelink/client";
import {
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  MathUtils,
  Matrix4,
  Points,
  ShaderMaterial,
  Vector2,
  Vector3,
  type WebGLRenderer,
} from "three";
import type { Layer, View } from "./layer";

/** Past either bound, particles are emitted less often. Emitters share the total equally. */
const PARTICLES_MAX = 20_000;
const PARTICLES_PER_EMITTER_MAX = 2000;

type EmitterData = {
  rate: number;
  lifetime: number;
  speed: number;
  spread: number;
  size: number;
  gravity: number;
  color: number[];
  endColor: number[];
};

interface Emitter {
  data: EmitterData;
  pose: Float32Array;
  seed: number;
}

const view = new Vector2();
const DISCS = new ShaderMaterial({
  transparent: true,
  depthWrite: false,
  uniforms: { view: { value: view } },
  vertexShader: `
    uniform vec2 view;
    attribute float size;
    attribute vec4 tint;
    varying vec4 shade;
    void main() {
      shade = tint;
      gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
      gl_PointSize = size * projectionMatrix[1][1] * view.y / 2.0 / gl_Position.w;
    }`,
  fragmentShader: `
    varying vec4 shade;
    void main() {
      float edge = smoothstep(0.4, 0.5, length(gl_PointCoord - 0.5));
      gl_FragColor = vec4(shade.rgb, shade.a * (1.0 - edge));
      #include <tonemapping_fragment>
      #include <colorspace_fragment>
    }`,
});

const frame = new Matrix4();
const point = new Vector3();

export class Particles extends Points implements Layer {
  /** How many are drawn. */
  size = 0;
  readonly #emitters = new Map<string, Emitter>();
  readonly #places = attribute(3);
  readonly #sizes = attribute(1);
  readonly #tints = attribute(4);

  constructor() {
    super(new BufferGeometry(), DISCS);
    this.geometry
      .setAttribute("position", this.#places)
      .setAttribute("size", this.#sizes)
      .setAttribute("tint", this.#tints);
    this.frustumCulled = false;
  }

  override onBeforeRender(renderer: WebGLRenderer): void {
    renderer.getDrawingBufferSize(view);
  }

  /** Whether the picture changes with time. */
  get animated(): boolean {
    return this.#emitters.size > 0;
  }

  get figures(): Record<string, number> {
    return { particles: this.size };
  }

  put(guid: string, look: Components, pose: Float32Array): void {
    this.#emitters.set(guid, {
      data: look.ParticleEmitter as EmitterData,
      pose,
      seed: seedOf(guid),
    });
  }

  drop(guid: string): void {
    this.#emitters.delete(guid);
  }

  update({ seconds }: View): void {
    const share = Math.floor(PARTICLES_MAX / this.#emitters.size);
    const allowed = MathUtils.clamp(share, 1, PARTICLES_PER_EMITTER_MAX);
    this.size = 0;
    for (const emitter of this.#emitters.values()) this.#emit(emitter, seconds, allowed);
    this.visible = this.size > 0;
    if (!this.visible) return;
    this.geometry.setDrawRange(0, this.size);
    for (const values of [this.#places, this.#sizes, this.#tints]) {
      values.clearUpdateRanges();
      values.addUpdateRange(0, this.size * values.itemSize);
      values.needsUpdate = true;
    }
  }

  /** Particle number n is born at n / rate. The oldest are drawn first. */
  #emit({ data, pose, seed }: Emitter, seconds: number, allowed: number): void {
    const { lifetime, speed, spread, size, gravity, color, endColor } = data;
    const rate = Math.min(data.rate, allowed / lifetime);
    if (!(rate > 0 && lifetime > 0 && size > 0)) return;
    const newest = Math.floor(seconds * rate);
    const oldest = Math.floor((seconds - lifetime) * rate) + 1;
    const lowest = Math.cos(MathUtils.degToRad(spread));
    // The fields are in metres, so the pose's scale is left out.
    frame.fromArray(pose);
    for (let axis = 0; axis < 3; axis++) {
      point
        .setFromMatrixColumn(frame, axis)
        .normalize()
        .toArray(frame.elements, axis * 4);
    }

    for (let number = oldest; number <= newest && this.size < PARTICLES_MAX; number++) {
      const age = seconds - number / rate;
      const up = MathUtils.lerp(1, lowest, random(seed, number * 2));
      const around = 2 * Math.PI * random(seed, number * 2 + 1);
      const out = Math.sqrt(1 - up * up);
      point.set(out * Math.cos(around), up, out * Math.sin(around));
      point.multiplyScalar(speed * age).applyMatrix4(frame);

      const slot = this.size++;
      this.#places.setXYZ(slot, point.x, point.y - (gravity * age * age) / 2, point.z);
      this.#sizes.setX(slot, size);
      for (let channel = 0; channel < 4; channel++) {
        const value = MathUtils.lerp(color[channel] ?? 1, endColor[channel] ?? 1, age / lifetime);
        this.#tints.setComponent(slot, channel, value);
      }
    }
  }
}

function attribute(size: number): BufferAttribute {
  return new BufferAttribute(new Float32Array(PARTICLES_MAX * size), size).setUsage(
    DynamicDrawUsage,
  );
}

function seedOf(guid: string): number {
  let seed = 0;
  for (let at = 0; at < guid.length; at++) seed = scramble(seed + guid.charCodeAt(at));
  return seed;
}

/** From 0 up to 1, and always the same for the same arguments. */
function random(seed: number, index: number): number {
  return scramble(seed + scramble(index)) / 2 ** 32;
}

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return (twice ^ (twice >>> 16)) >>> 0;
}
