// The move, rotate and scale handles. They act on a stand-in, whose movement becomes a Drag's delta.
import { type Camera, Group, Matrix4, Object3D, Vector2, Vector3 } from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import { type Delta, Drag } from "../../state/drag";
import type { Tool } from "../../state/tools";

/** How far the pointer goes to double the size, with the middle scale handle. */
const PIXELS_PER_DOUBLING = 100;
const SIZE_PIXELS = 760;

/** What TransformControls keeps, but its declarations leave out. */
type Controls = TransformControls & { rotationAxis: Vector3; rotationAngle: number };

export class Gizmo extends Group {
  readonly #controls: Controls;
  readonly #standIn = new Object3D();
  readonly #start = new Vector3();
  readonly #pointer = new Vector2();
  readonly #pointerStart = new Vector2();
  #target: string | null = null;
  #drag: Drag | undefined;

  constructor(camera: Camera, canvas: HTMLCanvasElement, changed: () => void) {
    super();
    const track = (event: PointerEvent): void => void this.#pointer.set(event.x, event.y);
    canvas.addEventListener("pointerdown", track);
    canvas.addEventListener("pointermove", track);

    const controls = new TransformControls(camera, canvas) as Controls;
    this.#controls = controls;
    this.add(this.#standIn, controls.getHelper());
    controls.setColors(0xf0564f, 0x7fd650, 0x4a90ff, 0xffe27a);
    controls.addEventListener("axis-changed", () => {
      canvas.dataset.handle = controls.axis ?? "";
      changed();
    });
    controls.addEventListener("mouseDown", () => this.#begin());
    controls.addEventListener("objectChange", () => {
      this.#drag?.update(this.#delta());
      changed();
    });
    controls.addEventListener("mouseUp", () => {
      this.#drag = undefined;
    });
    canvas.addEventListener("pointerleave", () => {
      if (!controls.dragging) controls.axis = null;
    });
    canvas.addEventListener("pointercancel", () => this.cancel());
  }

  get dragging(): boolean {
    return this.#controls.dragging;
  }

  /** Ends a drag and puts the object back. */
  cancel(): void {
    this.#drag?.update(null);
    this.#controls.pointerUp(null);
  }

  /** Follows the live pose; in play, not while under the pointer, or it could never be caught. */
  update(
    target: { guid: string; pose: Float32Array } | undefined,
    tool: Tool,
    playing: boolean,
    height: number,
  ): void {
    const controls = this.#controls;
    const same = target?.guid === this.#target;
    if (!same) controls.pointerUp(null);
    this.#target = target?.guid ?? null;
    if (!target) controls.detach();
    if (!target || controls.dragging) return;

    controls.attach(this.#standIn);
    controls.size = SIZE_PIXELS / height;
    if (controls.mode !== tool) controls.axis = null;
    controls.mode = tool;
    if (playing && controls.axis !== null) return;
    const { position, quaternion, scale } = this.#standIn;
    new Matrix4().fromArray(target.pose).decompose(position, quaternion, scale);
    position.fromArray(target.pose, 12);
    quaternion.normalize();
    scale.setScalar(1);
  }

  #begin(): void {
    if (this.#target === null) return;
    this.#start.copy(this.#standIn.position);
    this.#pointerStart.copy(this.#pointer);
    this.#drag = new Drag(this.#target, this.#controls.mode);
  }

  #delta(): Delta {
    const { mode: tool, axis, rotationAxis, rotationAngle } = this.#controls;
    const { position, scale } = this.#standIn;
    if (tool === "translate") return { tool, offset: position.clone().sub(this.#start) };
    if (tool === "rotate") return { tool, axis: rotationAxis.clone(), angle: rotationAngle };
    if (axis !== "XYZ") return { tool, factor: scale.clone() };
    // The controls divide by the distance from the centre, which is next to nothing on this handle.
    const { x, y } = this.#pointer.clone().sub(this.#pointerStart);
    return { tool, factor: new Vector3().setScalar(2 ** ((x - y) / PIXELS_PER_DOUBLING)) };
  }
}
