// Where the page puts the camera: on a scene's first view, and on the selection.
import { Box3, Vector3 } from "three";
import { info } from "../../state/scene";
import { flatView, riddenCamera } from "../../state/tools";
import { someDescendants } from "./descendants";
import type { Orbit, SceneCamera } from "./orbit";
import type { Scenery } from "./scenery";
import type { Sight } from "./sight";

/** A scene arrives in pieces. The first view is final once none has come for this long, */
export const SETTLE_MS = 1000;
/** or after this long in a game where they never stop coming. */
const FIRST_VIEW_MS_MAX = 5000;
/** A camera faces the XY plane if its own Z is this near the world's. */
const FACING_COSINE_MIN = 0.999;

export class Framing {
  readonly #orbit: Orbit;
  readonly #scenery: Scenery;
  readonly #sight: Sight;
  /** Present until the first view is final. */
  #first: { due: boolean; takenAt?: number; began?: number; byCamera?: boolean } | undefined = {
    due: false,
  };

  constructor(orbit: Orbit, scenery: Scenery, sight: Sight) {
    this.#orbit = orbit;
    this.#scenery = scenery;
    this.#sight = sight;
  }

  /** Whether it still needs to know of what is out of sight. */
  get searching(): boolean {
    return this.#first !== undefined && !this.#first.byCamera;
  }

  sceneOpened(): void {
    riddenCamera.value = null;
    this.#first = { due: true };
    this.#scenery.expectPicture();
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
    this.settle();
    const first = this.#first;
    if (!first?.due) return false;
    const now = performance.now();
    const byCamera = this.#takeFirstView();
    const { arriving, looks } = this.#scenery;
    const began = first.began ?? (!arriving && looks.size > 0 ? now : undefined);
    this.#first = { due: false, takenAt: now, byCamera, ...(began !== undefined && { began }) };
    return true;
  }

  /** Makes the first view final, if its time has come. */
  settle(): void {
    const now = performance.now();
    const { due, takenAt = now, began = now } = this.#first ?? {};
    if (this.#scenery.arriving || this.#scenery.all.some((layer) => layer.loading)) return;
    if (
      due
        ? now - began > FIRST_VIEW_MS_MAX && takenAt - began > SETTLE_MS
        : now - takenAt > SETTLE_MS
    )
      this.leaveToUser();
  }

  /** Frames objects with what is under them, or everything if there are none. */
  async frame(guids: readonly string[]): Promise<void> {
    const scenery = this.#scenery;
    this.leaveToUser();
    riddenCamera.value = null;
    if (guids.length === 0)
      return this.#sight.withOverview(() => this.#orbit.frame(scenery.subject()));
    const family = [...guids, ...(await someDescendants(guids))];
    await this.#sight.reveal(family);
    const box = new Box3();
    for (const guid of family) {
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

  /** Returns whether the scene has a camera to take it from. A game with a viewer is seen through it. */
  #takeFirstView(): boolean {
    const scenery = this.#scenery;
    const content = scenery.subject();
    const looks = [...scenery.looks].filter(([, { ToolCamera }]) => !ToolCamera);
    const cameras = looks.filter(([, { Camera }]) => Camera);
    const [guid = "", look] = cameras.find(([, { Viewer }]) => Viewer) ?? cameras[0] ?? [];
    const camera = look?.Camera as SceneCamera | undefined;
    const pose = scenery.poseOf(guid);
    if (!camera || !pose) {
      flatView.value = !content.isEmpty() && !looks.some(([, { RenderMesh }]) => RenderMesh);
      this.#orbit.frame(content);
      return false;
    }
    const perspective = camera.projection === "perspective";
    const facing = new Vector3().fromArray(pose, 8).normalize().z > FACING_COSINE_MIN;
    flatView.value = !perspective && facing;
    if (flatView.peek()) this.#orbit.lookFlatFrom(pose, camera.size);
    else this.#orbit.lookFrom(pose, perspective ? camera.fov : undefined, content);
    if (looks.some(([, { Viewer }]) => Viewer)) riddenCamera.value = guid;
    return true;
  }
}
