// The selection's outline. Its silhouette goes into the stencil buffer, then is drawn again a few
// pixels off in each direction wherever the stencil is clear.
import {
  DoubleSide,
  Group,
  InstancedMesh,
  Mesh,
  MeshBasicMaterial,
  NotEqualStencilFunc,
  ReplaceStencilOp,
  ShaderMaterial,
  Vector2,
} from "three";
import type { Part } from "./meshes";

const DIRECTIONS = 8;
const WIDTH_PIXELS = 2;

const overlay = {
  side: DoubleSide,
  transparent: true,
  forceSinglePass: true,
  depthTest: false,
  depthWrite: false,
  stencilWrite: true,
  stencilRef: 1,
};

export class Outline extends Group {
  readonly #width = new Vector2();
  readonly #mask = new MeshBasicMaterial({
    ...overlay,
    colorWrite: false,
    stencilZPass: ReplaceStencilOp,
  });
  readonly #edge = new ShaderMaterial({
    ...overlay,
    stencilFunc: NotEqualStencilFunc,
    uniforms: { width: { value: this.#width } },
    vertexShader: `
      uniform vec2 width;
      void main() {
        float angle = float(gl_InstanceID) * ${(2 * Math.PI) / DIRECTIONS};
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        gl_Position.xy += vec2(cos(angle), sin(angle)) * width * gl_Position.w;
      }`,
    fragmentShader: "void main() { gl_FragColor = vec4(1.0, 0.71, 0.33, 1.0); }",
  });
  #parts: Part[] | undefined;

  update(parts: Part[] | undefined, pose: Float32Array | undefined, size: Vector2): void {
    this.#width.set((2 * WIDTH_PIXELS) / size.x, (2 * WIDTH_PIXELS) / size.y);
    this.matrixAutoUpdate = false;
    if (pose) this.matrix.fromArray(pose);
    this.matrixWorldNeedsUpdate = true;
    if (parts === this.#parts) return;

    this.#parts = parts;
    for (const child of this.children) if (child instanceof InstancedMesh) child.dispose();
    this.clear();
    for (const { geometry } of parts ?? []) {
      const mask = new Mesh(geometry, this.#mask);
      const edge = new InstancedMesh(geometry, this.#edge, DIRECTIONS);
      mask.renderOrder = 2;
      edge.renderOrder = 3;
      this.add(mask, edge);
    }
  }
}
