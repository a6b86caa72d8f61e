// The scene's lights, within bounds that keep shaders small, or a stand-in when it has none,
// and the light that comes from all around.
import type { Components } from "@livelink/client";
import {
  type Box3,
  DirectionalLight,
  Group,
  HemisphereLight,
  MathUtils,
  PointLight,
  SpotLight,
  Vector3,
} from "three";
import { isShown } from "../../../state/tools";
import type { Layer, View } from "./layer";
import { environment } from "./sky";

const LIGHTS_MAX = 8;
const SHADOWS_MAX = 2;
const SHADOW_MAP_PIXELS = 2048;
/** The illuminance at which a white surface looks white. */
const WHITE_LUX = 3.5;
/** How far past white an edit may go before the exposure follows it. */
const OVEREXPOSURE_MAX = 4;
/** Of an Environment's ambient light, the share that comes from below. */
const GROUND_SHARE = 0.4;

export type LightData = {
  type: "point" | "directional" | "spot";
  color: number[];
  intensity: number;
  range: number;
  innerAngle: number;
  outerAngle: number;
  shadows: boolean;
};

interface Source {
  data: LightData;
  pose: Float32Array;
}

type Lamp = PointLight | DirectionalLight | SpotLight;
const LAMPS = { point: PointLight, directional: DirectionalLight, spot: SpotLight };

export class Lighting extends Group implements Layer {
  readonly #sources = new Map<string, Source>();
  readonly #lamps = new Map<string, Lamp>();
  readonly #standIn = new DirectionalLight(0xfff4e5, 2.2);
  readonly #daylight = new HemisphereLight(0xdfe9ff, 0x6a6270, 1.4);
  readonly #ambient = new HemisphereLight(0, 0, Math.PI);
  #gain = 1;
  #metered = false;
  #chosen = false;

  constructor() {
    super();
    this.#standIn.position.set(3, 6, 4);
    // Tilted, so that a box's sides differ even in the shade.
    for (const light of [this.#daylight, this.#ambient]) light.position.set(0.1, 1, 0.7);
    this.add(this.#daylight, this.#ambient, this.#standIn);
  }

  put(guid: string, look: Components, pose: Float32Array): void {
    const old = this.#sources.get(guid)?.data;
    const data = look.Light as LightData;
    this.#sources.set(guid, { data, pose });
    if (old !== data) this.#chosen = false;
    if (old?.type !== data.type) this.#metered = false;
  }

  drop(guid: string): void {
    this.#sources.delete(guid);
    this.#metered = this.#chosen = false;
  }

  /** Sunlight casts its shadows as far around the focus as the camera is from it. */
  update({ subject, focus, distance: reach, first }: View): void {
    if (first) this.#metered = this.#chosen = false;
    if (!this.#chosen) this.#choose(subject);
    const lit = isShown("Scene lights");
    const ambient = lit ? environment.peek()?.ambient : undefined;
    this.#ambient.visible = ambient !== undefined;
    this.#ambient.groundColor
      .copy(this.#ambient.color.fromArray(ambient ?? [0, 0, 0]))
      .multiplyScalar(GROUND_SHARE);
    this.#daylight.visible = !ambient;
    this.#standIn.visible = !ambient && (!lit || this.#lamps.size === 0);
    let shadows = isShown("Shadows") ? 0 : SHADOWS_MAX;
    for (const [guid, lamp] of this.#lamps) {
      const source = this.#sources.get(guid);
      if (!source) continue;
      lamp.visible = lit;
      lamp.castShadow = source.data.shadows && shadows++ < SHADOWS_MAX;
      aim(lamp, source, focus, reach);
      lamp.intensity = source.data.intensity * this.#gain;
    }
  }

  /** Keeps the lights that matter most, and dims them all if they would wash the picture out. */
  #choose(content: () => Box3): void {
    const box = this.#sources.size > 0 ? content() : undefined;
    const ranked = [...this.#sources]
      .map(([guid, source]) => ({ guid, type: source.data.type, lux: illuminance(source, box) }))
      .sort((a, b) => b.lux - a.lux)
      .slice(0, LIGHTS_MAX);
    const lux = ranked.reduce((sum, light) => sum + light.lux, 0);
    // The exposure holds still through ordinary edits, or brightening a light would do nothing.
    const shown = (lux * this.#gain) / WHITE_LUX;
    if (!this.#metered || shown > OVEREXPOSURE_MAX || shown < 1 / OVEREXPOSURE_MAX ** 2) {
      this.#gain = Math.min(1, WHITE_LUX / lux);
    }
    this.#metered = this.#chosen = true;

    for (const [guid, lamp] of this.#lamps) {
      if (ranked.some((light) => light.guid === guid && lamp instanceof LAMPS[light.type]))
        continue;
      lamp.removeFromParent().dispose();
      this.#lamps.delete(guid);
    }
    for (const { guid, type } of ranked) {
      if (this.#lamps.has(guid)) continue;
      const lamp = new LAMPS[type]();
      lamp.shadow.mapSize.setScalar(SHADOW_MAP_PIXELS / (type === "directional" ? 1 : 4));
      this.#lamps.set(guid, lamp);
      this.add(lamp);
    }
  }
}

/** Roughly what a light casts on the content. */
function illuminance({ data, pose }: Source, content: Box3 | undefined): number {
  const strength = data.intensity * Math.max(...data.color.slice(0, 3));
  if (data.type === "directional" || !content || content.isEmpty()) return strength;
  const distance = content.getCenter(new Vector3()).distanceTo(new Vector3().fromArray(pose, 12));
  const spread = content.getSize(new Vector3()).length() / 4;
  return strength / Math.max(distance, spread, 0.01) ** 2;
}

function aim(lamp: Lamp, { data, pose }: Source, focus: Vector3, reach: number): void {
  const backwards = new Vector3().fromArray(pose, 8).normalize();
  lamp.color.fromArray(data.color);
  lamp.position.fromArray(pose, 12);
  lamp.shadow.normalBias = reach / 500;
  lamp.shadow.radius = 2;
  if (lamp instanceof DirectionalLight) {
    lamp.position.copy(focus).addScaledVector(backwards, reach * 3);
    const edges = { left: -reach, right: reach, bottom: -reach, top: reach };
    Object.assign(lamp.shadow.camera, edges, { near: 0, far: reach * 6 }).updateProjectionMatrix();
  } else {
    lamp.distance = data.range;
  }
  if (lamp instanceof SpotLight) {
    lamp.angle = MathUtils.degToRad(MathUtils.clamp(data.outerAngle, 0.1, 89));
    lamp.penumbra = MathUtils.clamp(1 - data.innerAngle / (data.outerAngle || 1), 0, 1);
  }
  if (lamp instanceof PointLight) return;
  lamp.target.position.copy(lamp.position).sub(backwards);
  lamp.target.updateMatrixWorld();
}
