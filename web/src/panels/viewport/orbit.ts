// The editing camera. The controls always move a perspective camera; the 2D view is an orthographic
// one that shows just as much of the plane through the focus. A scene's camera can stand in for both.
import {
  type Box3,
  MathUtils,
  Matrix4,
  MOUSE,
  OrthographicCamera,
  PerspectiveCamera,
  Sphere,
  TOUCH,
  Vector3,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const FOV_DEGREES = 50;
const DEPTH_METRES_MIN = 1000;
const FLAT_MARGIN = 1.15;
/** How far ahead of a scene's camera the focus is, at most; shadows are cast around it. */
const RIDING_FOCUS_METRES_MAX = 60;

export type SceneCamera = {
  projection: string;
  fov: number;
  size: number;
  near: number;
  far: number;
};

/** What a viewer with no camera of its own sees. */
const PLAIN_CAMERA = { projection: "perspective", fov: 60, size: 5, near: 0.1, far: 10_000 };

export class Orbit extends OrbitControls<PerspectiveCamera> {
  /** Whether the user, and not the page, is making the present change. */
  steered = false;
  readonly #flatCamera = new OrthographicCamera();
  readonly #riding = { perspective: new PerspectiveCamera(), flat: new OrthographicCamera() };
  #ridden: PerspectiveCamera | OrthographicCamera | undefined;
  /** In the 2D view: the side from which the 3D one was last seen. */
  #lastSide: Vector3 | undefined;

  constructor(canvas: HTMLCanvasElement) {
    super(new PerspectiveCamera(FOV_DEGREES), canvas);
    this.minDistance = 0.001;
    this.object.position.set(6, 5, 9);
    this.update();
    this.addEventListener("start", () => {
      this.steered = true;
    });
    this.addEventListener("end", () => {
      this.steered = false;
    });
    // The left button is for selecting, unless Alt is held.
    const chooseButtons = ({ altKey }: PointerEvent): void => {
      const turn = this.flat ? MOUSE.PAN : MOUSE.ROTATE;
      this.mouseButtons = { LEFT: altKey ? turn : null, MIDDLE: MOUSE.PAN, RIGHT: turn };
      this.touches.ONE = this.flat ? TOUCH.PAN : TOUCH.ROTATE;
    };
    canvas.addEventListener("pointerdown", chooseButtons, { capture: true });
  }

  get camera(): PerspectiveCamera | OrthographicCamera {
    return this.#ridden ?? (this.flat ? this.#flatCamera : this.object);
  }

  get flat(): boolean {
    return this.#lastSide !== undefined;
  }

  set flat(flat: boolean) {
    if (flat === this.flat) return;
    const side = this.#lastSide ?? new Vector3(0, 0, 1);
    this.#lastSide = flat ? this.#side() : undefined;
    this.enableRotate = !flat;
    this.zoomToCursor = flat;
    this.#look(this.target, side, this.getDistance());
  }

  /** Readies the camera, keeping the depth buffer's precision around what is being looked at. */
  fit(): void {
    const distance = this.getDistance();
    const far = Math.max(distance * 200, DEPTH_METRES_MIN);
    const top = distance * this.#slope();
    const right = top * this.object.aspect;
    Object.assign(this.object, { near: distance / 100, far });
    Object.assign(this.#flatCamera, { left: -right, right, top, bottom: -top, far: far * 2 });
    this.#flatCamera.position.copy(this.target).setZ(far);
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }

  /** Shows just what a scene's camera does. The controls come along, to go on from there. */
  ride(pose: Float32Array, { projection, fov, size, near, far }: SceneCamera = PLAIN_CAMERA): void {
    const { aspect } = this.object;
    const { perspective, flat } = this.#riding;
    const [top, right] = [size || 1, (size || 1) * aspect];
    const nearest = Math.max(near, far / 1e6, 0.001);
    Object.assign(flat, { left: -right, right, top, bottom: -top, near, far });
    Object.assign(perspective, { fov: MathUtils.clamp(fov, 1, 179), aspect, near: nearest, far });
    const camera = projection === "perspective" ? perspective : flat;
    if (camera.far <= camera.near) camera.far = camera.near + 1;
    new Matrix4().fromArray(pose).decompose(camera.position, camera.quaternion, new Vector3());
    camera.position.fromArray(pose, 12);
    camera.quaternion.normalize();
    this.#ridden = camera;

    if (this.flat) {
      this.lookFlatFrom(pose, size);
      return;
    }
    const side = new Vector3(0, 0, 1).applyQuaternion(camera.quaternion);
    const distance = Math.min(this.getDistance(), RIDING_FOCUS_METRES_MAX);
    this.object.fov = MathUtils.clamp(fov, 10, 120);
    this.#look(camera.position.clone().addScaledVector(side, -distance), side, distance);
  }

  dismount(): void {
    this.#ridden = undefined;
  }

  /** Fills the view with `box`, seen from the same side as before. */
  frame(box: Box3): void {
    if (box.isEmpty()) return;
    const { aspect } = this.object;
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const { x, y } = box.getSize(new Vector3());
    const halfHeight = this.flat
      ? (Math.max(y, x / aspect) / 2) * FLAT_MARGIN
      : radius / Math.min(1, aspect);
    this.#look(center, this.#side(), (halfHeight || 1) / this.#slope());
  }

  /** Takes a scene camera's place, and orbits the point in its view that is nearest `content`. */
  lookFrom(pose: Float32Array, fov: number | undefined, content: Box3): void {
    const eye = new Vector3().fromArray(pose, 12);
    const side = new Vector3().fromArray(pose, 8).normalize();
    const depth = eye.clone().sub(content.getCenter(new Vector3())).dot(side);
    const distance = depth > 0.01 ? depth : 10;
    this.object.fov = MathUtils.clamp(fov ?? FOV_DEGREES, 10, 120);
    this.#look(eye.addScaledVector(side, -distance), side, distance);
  }

  /** In the 2D view: shows what an orthographic camera at `pose` would. */
  lookFlatFrom(pose: Float32Array, halfHeight: number): void {
    const centre = new Vector3().fromArray(pose, 12).setZ(0);
    this.#look(centre, this.#side(), (Math.abs(halfHeight) || 1) / this.#slope());
  }

  #side(): Vector3 {
    return this.object.position.clone().sub(this.target).normalize();
  }

  #slope(): number {
    return Math.tan(MathUtils.degToRad(this.object.fov / 2));
  }

  #look(focus: Vector3, side: Vector3, distance: number): void {
    this.target.copy(focus);
    this.object.position.copy(focus).addScaledVector(side, distance);
    this.update();
  }
}
