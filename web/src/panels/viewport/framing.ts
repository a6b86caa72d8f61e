// Where the page puts the camera: on a scene's first view, and on the selection.
import { Box3, Vector3 } from "three";
import { info } from "../../state/scene";
import { flatView } from "../../state/tools";
import { someDescendants } from "./descendants";
import type { Orbit } from "./orbit";
import type { Scenery } from "./scenery";

/** A scene arrives in pieces. The first view is final once none has come for this long. */
const SETTLE_MS = 1000;
/** A camera faces the XY plane if its own Z is this near the world's. */
const FACING_COSINE_MIN = 0.999;

type SceneCamera = { projection: string; fov: number; size: number };

export class Framing {
  readonly #orbit: Orbit;
  readonly #scenery: Scenery;
  /** Present until the first view is final. */
  #first: { due: boolean; takenAt?: number } | undefined = { due: false };

  constructor(orbit: Orbit, scenery: Scenery) {
    this.#orbit = orbit;
    this.#scenery = scenery;
  }

  sceneOpened(): void {
    this.#first = { due: true };
  }

  /** An edit must not move the view; nor cancel it, in a tab that has only just opened. */
  sceneEdited(): void {
    const wasEmpty = info.peek()?.objects === 0;
    if (this.#first?.takenAt !== undefined || wasEmpty) this.leaveToUser();
  }

  shapesArrived(): void {
    if (this.#first) this.#first.due = true;
  }

  leaveToUser(): void {
    this.#first = undefined;
  }

  /** Returns whether it took the first view, or took it again. */
  update(): boolean {
    const first = this.#first;
    const now = performance.now();
    if (first?.due) {
      this.#takeFirstView();
      this.#first = { due: false, takenAt: now };
      return true;
    }
    const loading = this.#scenery.all.some((layer) => layer.loading);
    if (now - (first?.takenAt ?? now) > SETTLE_MS && !loading) this.leaveToUser();
    return false;
  }

  /** Frames objects with what is under them, or everything if there are none. */
  async frame(guids: readonly string[]): Promise<void> {
    const scenery = this.#scenery;
    this.leaveToUser();
    if (guids.length === 0) return this.#orbit.frame(scenery.subject());
    const box = new Box3();
    for (const guid of [...guids, ...(await someDescendants(guids))]) {
      for (const part of [guid, ...scenery.extrasOf(guid)]) box.union(scenery.boundsOf(part));
    }
    // The origin of an empty parent may be far from its children, and is then of no interest.
    const shapeless = guids.filter((guid) => scenery.looks.has(guid) && !scenery.shapeOf(guid));
    for (const guid of box.isEmpty() ? guids : shapeless) {
      const pose = scenery.poseOf(guid);
      if (pose) box.expandByPoint(new Vector3().fromArray(pose, 12));
    }
    this.#orbit.frame(box.expandByScalar(box.getSize(new Vector3()).length() / 4 || 1.5));
  }

  #takeFirstView(): void {
    const scenery = this.#scenery;
    const content = scenery.subject();
    const looks = [...scenery.looks];
    const [guid = "", look] = looks.find(([, { Camera }]) => Camera) ?? [];
    const camera = look?.Camera as SceneCamera | undefined;
    const pose = scenery.poseOf(guid);
    if (!camera || !pose) {
      flatView.value = !content.isEmpty() && !looks.some(([, { RenderMesh }]) => RenderMesh);
      this.#orbit.frame(content);
      return;
    }
    const perspective = camera.projection === "perspective";
    const facing = new Vector3().fromArray(pose, 8).normalize().z > FACING_COSINE_MIN;
    flatView.value = !perspective && facing;
    if (flatView.peek()) this.#orbit.lookFlatFrom(pose, camera.size);
    else this.#orbit.lookFrom(pose, perspective ? camera.fov : undefined, content);
  }
}
