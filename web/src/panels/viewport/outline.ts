// Outlines. Every silhouette goes into the stencil buffer, then each is drawn again a few pixels off
// in each direction wherever the stencil is clear. What has no shape gets a ring.
import {
  BufferGeometry,
  Color,
  DoubleSide,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  MeshBasicMaterial,
  NotEqualStencilFunc,
  Points,
  ReplaceStencilOp,
  ShaderMaterial,
  type Vector2,
} from "three";
import { withRoom } from "./layers/flat";

const DIRECTIONS = 8;
/** Each is drawn nine times. Past this many, the rest get a small ring instead. */
const TRIANGLES_MAX = 30_000;
const RING_PIXELS = { shapeless: 28, crowded: 8 };
const MASK_ORDER = 2;

export interface Outlined {
  pose: Float32Array;
  shape: BufferGeometry[] | undefined;
}

const overlay = {
  side: DoubleSide,
  transparent: true,
  forceSinglePass: true,
  depthTest: false,
  depthWrite: false,
};
const stencilled = { ...overlay, stencilWrite: true, stencilRef: 1 };
const MASK = new MeshBasicMaterial({
  ...stencilled,
  colorWrite: false,
  stencilZPass: ReplaceStencilOp,
});

const EDGE = {
  vertexShader: `
    uniform vec2 view;
    uniform float width;
    void main() {
      float angle = float(gl_InstanceID % ${DIRECTIONS}) * ${(2 * Math.PI) / DIRECTIONS};
      gl_Position = projectionMatrix * viewMatrix * instanceMatrix * vec4(position, 1.0);
      gl_Position.xy += vec2(cos(angle), sin(angle)) * 2.0 * width / view * gl_Position.w;
    }`,
  fragmentShader: `
    uniform vec3 color;
    void main() {
      gl_FragColor = vec4(color, 1.0);
      #include <colorspace_fragment>
    }`,
};

const RING = {
  vertexShader: `
    uniform float width, ratio;
    attribute float size;
    varying float hole;
    void main() {
      gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
      gl_PointSize = (size + 2.0 * width) * ratio;
      hole = size / (size + 2.0 * width);
    }`,
  fragmentShader: `
    uniform vec3 color;
    varying float hole;
    void main() {
      float radius = 2.0 * length(gl_PointCoord - 0.5);
      if (radius > 1.0 || radius < hole) discard;
      gl_FragColor = vec4(color, 1.0);
      #include <colorspace_fragment>
    }`,
};

/** The outlines of one colour. */
export class Outline extends Group {
  readonly color = new Color();
  readonly #ratio = { value: 1 };
  readonly #edge: ShaderMaterial;
  readonly #rings: Points<BufferGeometry, ShaderMaterial>;
  readonly #copies = new Map<BufferGeometry, [mask: InstancedMesh, edge: InstancedMesh]>();

  /** A thinner outline is drawn over a wider one. `view` is the canvas's size, kept current. */
  constructor(widthPixels: number, view: Vector2) {
    super();
    const uniforms = {
      view: { value: view },
      width: { value: widthPixels },
      color: { value: this.color },
      ratio: this.#ratio,
    };
    const edge = { ...stencilled, ...EDGE, uniforms, stencilFunc: NotEqualStencilFunc };
    this.#edge = new ShaderMaterial(edge);
    this.#rings = new Points(
      new BufferGeometry(),
      new ShaderMaterial({ ...overlay, ...RING, uniforms }),
    );
    this.#rings.frustumCulled = false;
    this.#rings.renderOrder = MASK_ORDER + 1 / widthPixels;
    this.#rings.onBeforeRender = (renderer) => {
      this.#ratio.value = renderer.getPixelRatio();
    };
    this.add(this.#rings);
  }

  show(things: Outlined[]): void {
    const posesByGeometry = new Map<BufferGeometry, Float32Array[]>();
    const ringed: Outlined[] = [];
    let triangles = 0;
    for (const thing of things) {
      if (!thing.shape || triangles > TRIANGLES_MAX) ringed.push(thing);
      for (const geometry of ringed.at(-1) === thing ? [] : (thing.shape ?? [])) {
        triangles += (geometry.index ?? geometry.getAttribute("position")).count / 3;
        const poses = posesByGeometry.get(geometry) ?? [];
        posesByGeometry.set(geometry, poses);
        poses.push(thing.pose);
      }
    }
    for (const geometry of this.#copies.keys()) {
      if (!posesByGeometry.has(geometry)) this.#remove(geometry);
    }
    for (const [geometry, poses] of posesByGeometry) this.#showCopies(geometry, poses);
    this.#showRings(ringed);
  }

  release(): void {
    this.show([]);
    this.removeFromParent();
    for (const owned of [this.#edge, this.#rings.material, this.#rings.geometry]) owned.dispose();
  }

  #showCopies(geometry: BufferGeometry, poses: Float32Array[]): void {
    const capacity = this.#copies.get(geometry)?.[0].instanceMatrix.count ?? 0;
    if (capacity < poses.length) this.#remove(geometry);
    const [mask, edge] = this.#copies.get(geometry) ?? this.#makeCopies(geometry, poses.length * 2);
    for (const [at, pose] of poses.entries()) mask.instanceMatrix.set(pose, at * 16);
    mask.count = poses.length;
    edge.count = poses.length * DIRECTIONS;
    mask.instanceMatrix.needsUpdate = edge.instanceMatrix.needsUpdate = true;
  }

  #makeCopies(geometry: BufferGeometry, capacity: number): [InstancedMesh, InstancedMesh] {
    const mask = new InstancedMesh(geometry, MASK, capacity);
    const edge = new InstancedMesh(geometry, this.#edge, 0);
    // The same matrices, each used once for every direction.
    const { array } = mask.instanceMatrix;
    edge.instanceMatrix = new InstancedBufferAttribute(array, 16, false, DIRECTIONS);
    mask.computeBoundingSphere();
    edge.computeBoundingSphere();
    mask.frustumCulled = edge.frustumCulled = false;
    mask.renderOrder = MASK_ORDER;
    edge.renderOrder = this.#rings.renderOrder;
    this.#copies.set(geometry, [mask, edge]);
    this.add(mask, edge);
    return [mask, edge];
  }

  #remove(geometry: BufferGeometry): void {
    for (const mesh of this.#copies.get(geometry) ?? []) mesh.removeFromParent().dispose();
    this.#copies.delete(geometry);
  }

  #showRings(things: Outlined[]): void {
    const { geometry } = this.#rings;
    this.#rings.visible = things.length > 0;
    if (things.length === 0) return;
    const positions = withRoom(geometry, "position", 3, things.length);
    const sizes = withRoom(geometry, "size", 1, things.length);
    for (const [at, { pose, shape }] of things.entries()) {
      positions.set(pose.subarray(12, 15), at * 3);
      sizes.setX(at, shape ? RING_PIXELS.crowded : RING_PIXELS.shapeless);
    }
    geometry.setDrawRange(0, things.length);
  }
}
