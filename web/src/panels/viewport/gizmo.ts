// The move, rotate and scale handles. They act on a stand-in, whose movement becomes a Drag's delta.
import {
  Group,
  MathUtils,
  Matrix4,
  Object3D,
  PerspectiveCamera,
  Quaternion,
  Vector2,
  Vector3,
} from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import { readOnly } from "../../state/access";
import { type Delta, Drag, type Poses } from "../../state/drag";
import { selected, selection } from "../../state/selection";
import { flatView, localAxes, riddenCamera, snapping, snapSteps, tool } from "../../state/tools";
import type { View } from "./layers/layer";

/** How far the pointer goes to double the size, with the middle scale handle. */
const PIXELS_PER_DOUBLING = 100;

const SIZE_PIXELS = { perspective: 760, flat: 720 };

/** What TransformControls keeps, but its declarations leave out. */
type Controls = TransformControls & { rotationAxis: Vector3; rotationAngle: number };

export class Gizmo extends Group {
  /** A handle was pressed and let go without a move. */
  onClick: (event: PointerEvent) => void = () => {};
  readonly #controls: Controls;
  readonly #poses: Poses;
  readonly #standIn = new Object3D();
  readonly #start = { position: new Vector3(), turn: new Quaternion(), pointer: new Vector2() };
  readonly #pointer = new Vector2();
  #controlHeld = false;
  #target: string | null = null;
  #drag: Drag | undefined;

  constructor(canvas: HTMLCanvasElement, poses: Poses, changed: () => void) {
    super();
    // Captured, to come before the controls' own listeners.
    for (const type of ["pointerdown", "pointermove"] as const) {
      canvas.addEventListener(type, (event) => this.#track(event), { capture: true });
    }
    canvas.addEventListener("pointerup", (event) => this.#release(event), { capture: true });

    const controls = new TransformControls(new PerspectiveCamera(), canvas) as Controls;
    this.#controls = controls;
    this.#poses = poses;
    this.add(this.#standIn, controls.getHelper());
    controls.setColors(0xf0564f, 0x5fbf34, 0x4a90ff, 0xf5b820);
    controls.addEventListener("axis-changed", () => {
      canvas.dataset.handle = controls.axis ?? "";
      changed();
    });
    controls.addEventListener("mouseDown", () => this.#begin());
    controls.addEventListener("objectChange", () => {
      this.#drag ??= new Drag(selection.peek(), controls.mode, poses);
      this.#drag.update(this.#delta());
      changed();
    });
    controls.addEventListener("mouseUp", changed);
    canvas.addEventListener("pointerleave", () => {
      if (!controls.dragging) controls.axis = null;
    });
    canvas.addEventListener("pointercancel", () => this.cancel());
  }

  get dragging(): boolean {
    return this.#controls.dragging;
  }

  /** Ends a drag and puts the objects back. */
  cancel(): void {
    if (this.dragging) this.#drag?.update(null);
    this.#controls.pointerUp(null);
  }

  /** Follows the pose; if that is `moving`, not while under the pointer, or it could never be caught. */
  update({ camera, size }: View, moving: boolean): void {
    const controls = this.#controls;
    // A camera cannot see its own handles.
    const ridden = selected.peek() === riddenCamera.peek();
    const pose = ridden || readOnly.peek() ? undefined : this.#poses.of(selected.peek() ?? "");
    const target = pose ? selected.peek() : null;
    if (target !== this.#target) controls.pointerUp(null);
    this.#target = target;
    controls.camera = camera;
    if (!pose) controls.detach();
    if (!pose || controls.dragging) return;

    const flat = flatView.peek();
    const turningFlat = flat && tool.peek() === "rotate";
    controls.attach(this.#standIn);
    controls.size = SIZE_PIXELS[flat ? "flat" : "perspective"] / size.y;
    if (controls.mode !== tool.peek()) controls.axis = null;
    controls.mode = tool.peek();
    controls.space = localAxes.peek() && !turningFlat ? "local" : "world";
    controls.showX = controls.showY = !turningFlat;
    if (moving && controls.axis !== null) return;
    const { position, quaternion, scale } = this.#standIn;
    new Matrix4().fromArray(pose).decompose(position, quaternion, scale);
    position.fromArray(pose, 12);
    quaternion.normalize();
    scale.setScalar(1);
  }

  #track(event: PointerEvent): void {
    this.#pointer.set(event.x, event.y);
    this.#controlHeld = event.ctrlKey || event.metaKey;
    if (!this.dragging) this.#controls.enabled = !event.altKey;
  }

  #release(event: PointerEvent): void {
    if (!this.dragging || this.#drag) return;
    this.#controls.pointerUp(null);
    this.onClick(event);
  }

  #begin(): void {
    this.#start.position.copy(this.#standIn.position);
    this.#start.turn.copy(this.#standIn.quaternion);
    this.#start.pointer.copy(this.#pointer);
    this.#drag = undefined;
  }

  /** It is the drag that snaps, not the result, since the gizmo may sit on a pose that the game moves. */
  #delta(): Delta {
    const { mode: tool, axis, space, rotationAxis, rotationAngle } = this.#controls;
    const { position, scale } = this.#standIn;
    const step = snapping.peek() !== this.#controlHeld ? snapSteps[tool].peek() : 0;
    const snap = (value: number): number => (step > 0 ? Math.round(value / step) * step : value);
    // The handles in the middle and the outer ring go by the screen, whatever the space.
    const local = space === "local" && !/E|XYZ/.test(axis ?? "");
    const toWorld = local ? this.#start.turn : new Quaternion();

    if (tool === "translate") {
      const offset = position.clone().sub(this.#start.position);
      offset.applyQuaternion(toWorld.clone().invert());
      offset.fromArray(offset.toArray().map(snap)).applyQuaternion(toWorld);
      position.copy(this.#start.position).add(offset);
      return { tool, offset };
    }
    if (tool === "rotate") {
      const angle = MathUtils.degToRad(snap(MathUtils.radToDeg(rotationAngle)));
      return { tool, axis: rotationAxis.clone().applyQuaternion(toWorld), angle };
    }
    // The controls divide by the distance from the centre, which is next to nothing on that handle.
    const { x, y } = this.#pointer.clone().sub(this.#start.pointer);
    const whole = 2 ** ((x - y) / PIXELS_PER_DOUBLING);
    const factors = axis === "XYZ" ? [whole, whole, whole] : scale.toArray();
    const snapFactor = (factor: number): number => 1 + snap(factor - 1) || step;
    return { tool, factor: new Vector3().fromArray(factors.map(snapFactor)) };
  }
}
