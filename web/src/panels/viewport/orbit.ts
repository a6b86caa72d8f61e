// The editing camera.
import { type Box3, MathUtils, PerspectiveCamera, Sphere, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const FOV_DEGREES = 50;

export class Orbit extends OrbitControls<PerspectiveCamera> {
  /** Whether the user, and not the page, is making the present change. */
  steered = false;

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
  }

  /** Keeps the depth buffer's precision around what is being looked at. */
  fitDepth(): void {
    this.object.near = this.getDistance() / 100;
    this.object.far = Math.max(this.getDistance() * 200, 1000);
    this.object.updateProjectionMatrix();
    this.object.updateMatrixWorld();
  }

  /** Fills the view with `box`, seen from the same side as before. */
  frame(box: Box3): void {
    if (box.isEmpty()) return;
    const camera = this.object;
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const slope = Math.tan(MathUtils.degToRad(camera.fov / 2)) * Math.min(1, camera.aspect);
    const backwards = camera.position.clone().sub(this.target).normalize();
    camera.position.copy(center).addScaledVector(backwards, (radius || 1) / slope);
    this.target.copy(center);
    this.update();
  }

  /** Takes a scene camera's place, and orbits the point in its view that is nearest `content`. */
  lookFrom(pose: Float32Array, fov: number | undefined, content: Box3): void {
    const camera = this.object;
    const forwards = new Vector3().fromArray(pose, 8).negate().normalize();
    camera.position.fromArray(pose, 12);
    camera.fov = MathUtils.clamp(fov ?? FOV_DEGREES, 10, 120);
    const depth = content.getCenter(new Vector3()).sub(camera.position).dot(forwards);
    this.target.copy(camera.position).addScaledVector(forwards, depth > 0.01 ? depth : 10);
    this.update();
  }
}
