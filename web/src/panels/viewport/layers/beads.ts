// A crowd of spheres, each a single point that is shaded as a ball. That is one vertex for each, and
// no instancing, which a software renderer is slow at. They cast no shadows.
import {
  type BufferAttribute,
  BufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  Points,
  Vector2,
  type WebGLRenderer,
} from "three";
import { after } from "./shading";

/** Spheres that differ in size by this much are never in one crowd. */
const SIZE_CLASS_RATIO = 8;

// A stretched sphere is the points p, seen from its centre, where dot(p, quadric * p) is 1. Here p is
// in halves of the point's width, and the view counts as parallel across so small a thing.
const VARYING = "varying mat3 quadric;\n";
const VERTEX_INPUTS = "attribute vec3 axisX, axisY, axisZ; uniform vec2 view;\n";
const SIZE_POINT = `
  mat3 axes = mat3(modelViewMatrix) * mat3(axisX, axisY, axisZ);
  mat3 extents = axes * transpose(axes);
  float widthSquared = max(max(extents[0][0], extents[1][1]), 1e-20);
  quadric = inverse(extents / widthSquared + mat3(1e-3));
  gl_PointSize = sqrt(widthSquared) * projectionMatrix[1][1] * view.y / 2.0 / gl_Position.w;`;
const ROUND_POINT = `
  vec3 onBall = vec3(vec2(2.0, -2.0) * (gl_PointCoord - 0.5), 0.0);
  vec3 slope = quadric * onBall;
  float chord = slope.z * slope.z - quadric[2][2] * (dot(onBall, slope) - 1.0);
  if (chord < 0.0) discard;
  onBall.z = (sqrt(chord) - slope.z) / quadric[2][2];
  normal = nonPerturbedNormal = normalize(quadric * onBall);`;

export class Beads extends Points<BufferGeometry, Material> {
  readonly #view = new Vector2();
  readonly #buffers: [InterleavedBuffer, InterleavedBuffer];

  /** It reads a batch's own arrays. */
  constructor(matrices: BufferAttribute, colors: BufferAttribute, material: Material) {
    super(new BufferGeometry(), material.clone());
    const poses = new InterleavedBuffer(matrices.array, 16).setUsage(matrices.usage);
    const tints = new InterleavedBuffer(colors.array, 3).setUsage(colors.usage);
    const column = (index: number): InterleavedBufferAttribute =>
      new InterleavedBufferAttribute(poses, 3, index * 4);
    this.#buffers = [poses, tints];
    this.geometry
      .setAttribute("axisX", column(0))
      .setAttribute("axisY", column(1))
      .setAttribute("axisZ", column(2))
      .setAttribute("normal", column(1))
      .setAttribute("position", column(3))
      .setAttribute("color", new InterleavedBufferAttribute(tints, 3, 0));
    this.frustumCulled = false;
    this.receiveShadow = true;

    this.material.vertexColors = true;
    this.material.onBeforeCompile = (shader, renderer) => {
      material.onBeforeCompile(shader, renderer);
      shader.uniforms.view = { value: this.#view };
      shader.vertexShader =
        VARYING + VERTEX_INPUTS + after(shader.vertexShader, "project_vertex", SIZE_POINT);
      shader.fragmentShader =
        VARYING + after(shader.fragmentShader, "normal_fragment_begin", ROUND_POINT);
    };
  }

  override onBeforeRender(renderer: WebGLRenderer): void {
    renderer.getDrawingBufferSize(this.#view);
  }

  show(count: number): void {
    this.visible = count > 0;
    this.geometry.setDrawRange(0, count);
    for (const buffer of this.#buffers) buffer.needsUpdate = true;
  }

  release(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
  }
}

/** A point cannot fill the view, so a planet must not be batched with the pebbles on it. */
export function sizeClassOf(pose: Float32Array): number {
  const squared = (at: number): number =>
    (pose[at] ?? 0) ** 2 + (pose[at + 1] ?? 0) ** 2 + (pose[at + 2] ?? 0) ** 2;
  const size = Math.sqrt(Math.max(squared(0), squared(4), squared(8)));
  return Math.round(Math.log(size) / Math.log(SIZE_CLASS_RATIO));
}
