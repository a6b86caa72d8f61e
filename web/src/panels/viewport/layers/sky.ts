// A scene's Environment: the sky behind everything, and the fog.
import type { Components } from "@livelink/client";
import { signal } from "@preact/signals";
import { Color, FogExp2, Mesh, PlaneGeometry, type Scene, ShaderMaterial } from "three";
import { isShown } from "../../../state/tools";
import type { Layer, LayerHost } from "./layer";

type Environment = { sky: number[]; horizon: number[]; ambient: number[]; fogDistance: number };

/** Fog hides all but e to the minus this squared at `fogDistance`: a fiftieth. */
const FOG_DEPTH = 2;

/** The one that counts, for the lighting and the grid. */
export const environment = signal<Environment | undefined>(undefined);

const SKY = {
  vertexShader: `
    varying vec3 way;
    void main() {
      vec4 ahead = inverse(projectionMatrix) * vec4(position.xy, 0.0, 1.0);
      way = transpose(mat3(viewMatrix)) * (ahead.xyz / ahead.w);
      gl_Position = vec4(position.xy, 0.0, 1.0);
    }`,
  // A little noise keeps a dark gradient from showing bands.
  fragmentShader: `
    uniform vec3 sky, horizon;
    varying vec3 way;
    void main() {
      float lowness = 1.0 - max(normalize(way).y, 0.0);
      gl_FragColor = vec4(mix(sky, horizon, pow(lowness, 4.0)), 1.0);
      #include <colorspace_fragment>
      gl_FragColor.rgb += (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0;
    }`,
};

export class Sky extends Mesh<PlaneGeometry, ShaderMaterial> implements Layer {
  readonly #scene: Scene;
  readonly #known = new Map<string, Environment>();
  readonly #sky = new Color();
  readonly #fog = new FogExp2(0);

  constructor({ scene }: LayerHost) {
    super(
      new PlaneGeometry(2, 2),
      new ShaderMaterial({ ...SKY, depthTest: false, depthWrite: false }),
    );
    this.#scene = scene;
    this.material.uniforms = { sky: { value: this.#sky }, horizon: { value: this.#fog.color } };
    this.frustumCulled = false;
    this.renderOrder = -2;
  }

  put(guid: string, look: Components): void {
    this.#known.set(guid, look.Environment as Environment);
    this.#choose();
  }

  drop(guid: string): void {
    this.#known.delete(guid);
    this.#choose();
  }

  update(): void {
    const shown = isShown("Sky and fog") ? environment.peek() : undefined;
    this.visible = shown !== undefined;
    this.#scene.fog = shown?.fogDistance ? this.#fog : null;
    if (!shown) return;
    this.#sky.fromArray(shown.sky);
    this.#fog.color.fromArray(shown.horizon);
    this.#fog.density = FOG_DEPTH / shown.fogDistance;
  }

  #choose(): void {
    environment.value = this.#known.get([...this.#known.keys()].sort()[0] ?? "");
  }
}
