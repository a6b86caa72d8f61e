// Selecting with the pointer: a click, or a box.
import { signal } from "@preact/signals";
import { Box2, Raycaster, Vector2, Vector3 } from "three";
import { notify } from "../../state/notices";
import { SELECTED_MAX, select, selection, selectMany, toggleSelected } from "../../state/selection";
import type { View } from "./layers/layer";
import type { Scenery } from "./scenery";

const CLICK_PIXELS_MAX = 4;

/** The box being drawn, in the canvas's pixels. */
export const selectionBox = signal<Box2 | null>(null);

export function rayThrough(pixel: Vector2, { camera, size }: View): Raycaster {
  const raycaster = new Raycaster();
  const point = new Vector2((2 * pixel.x) / size.x - 1, 1 - (2 * pixel.y) / size.y);
  raycaster.setFromCamera(point, camera);
  return raycaster;
}

export class Picking {
  readonly #scenery: Scenery;
  readonly #view: () => View;
  #pressed: Vector2 | undefined;
  /** The last click, so that another on the same spot can go one deeper. */
  #last: { pixel: Vector2; guid: string | undefined; result: readonly string[] } | undefined;

  /** While `busy`, a press belongs to something else. */
  constructor(canvas: HTMLCanvasElement, scenery: Scenery, view: () => View, busy: () => boolean) {
    this.#scenery = scenery;
    this.#view = view;
    const pixelOf = (event: PointerEvent): Vector2 => new Vector2(event.offsetX, event.offsetY);
    canvas.addEventListener("pointerdown", (event) => {
      this.cancel();
      if (event.button === 0 && !event.altKey && !busy()) this.#pressed = pixelOf(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      const [from, to] = [this.#pressed, pixelOf(event)];
      if (!from || (!selectionBox.peek() && from.distanceTo(to) <= CLICK_PIXELS_MAX)) return;
      // A finger that moves is steering the camera.
      if (event.pointerType === "touch") this.cancel();
      else selectionBox.value = new Box2().setFromPoints([from, to]);
    });
    canvas.addEventListener("pointerup", (event) => {
      const adding = event.shiftKey || event.ctrlKey || event.metaKey;
      const box = selectionBox.peek();
      if (box) this.#selectWithin(box, adding);
      else if (this.#pressed) this.#click(pixelOf(event), adding);
      this.cancel();
    });
    canvas.addEventListener("pointercancel", () => this.cancel());
  }

  cancel(): void {
    this.#pressed = undefined;
    selectionBox.value = null;
  }

  #click(pixel: Vector2, adding: boolean): void {
    const view = this.#view();
    const hits = this.#scenery.pick(rayThrough(pixel, view), view);
    const guids = [...new Set(hits.map(({ guid }) => guid))];
    if (adding) {
      if (guids[0] !== undefined) toggleSelected(guids[0]);
      return;
    }
    const last = this.#last;
    const again =
      last?.result === selection.peek() && last.pixel.distanceTo(pixel) <= CLICK_PIXELS_MAX;
    const guid = guids[again ? (guids.indexOf(last.guid ?? "") + 1) % guids.length : 0];
    select(guid ?? null);
    this.#last = { pixel, guid, result: selection.peek() };
  }

  /** A click on the gizmo that moved nothing is a click on what is behind it. */
  clickThrough(event: PointerEvent): void {
    this.#click(new Vector2(event.offsetX, event.offsetY), event.shiftKey || event.ctrlKey);
  }

  /** Takes what has its centre in the box, so that a box over a floor does not take the floor. */
  #selectWithin(box: Box2, adding: boolean): void {
    const { camera, size } = this.#view();
    const scenery = this.#scenery;
    const centre = new Vector3();
    const inside = scenery.visibleGuids().filter((guid) => {
      const bounds = scenery.boundsOf(guid);
      if (bounds.isEmpty()) centre.fromArray(scenery.poseOf(guid) ?? [], 12);
      else bounds.getCenter(centre);
      const { x, y, z } = centre.project(camera);
      const pixel = new Vector2(((1 + x) * size.x) / 2, ((1 - y) * size.y) / 2);
      return Math.abs(z) <= 1 && box.containsPoint(pixel);
    });
    const wanted = adding ? [...new Set([...selection.peek(), ...inside])] : inside;
    if (wanted.length > SELECTED_MAX) {
      const [most, all] = [SELECTED_MAX, wanted.length].map((count) => count.toLocaleString("en"));
      notify("info", `Selected ${most} of ${all}, which is the most there can be`);
    }
    selectMany(wanted.slice(0, SELECTED_MAX));
  }
}
