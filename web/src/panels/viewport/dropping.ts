// Putting a prefab down where it is dragged to. A ring shows where that would be.
import { effect } from "@preact/signals";
import { DoubleSide, Mesh, MeshBasicMaterial, Plane, RingGeometry, Vector2, Vector3 } from "three";
import { round } from "../../lib/numbers";
import { notify } from "../../state/notices";
import { placement, placePrefab } from "../../state/objects";
import { themeColor } from "../../state/theme";
import { flatView, snapping, snapSteps } from "../../state/tools";
import { carriesAsset, droppedAsset } from "../../ui/asset-drag";
import type { View } from "./layers/layer";
import { rayThrough } from "./picking";
import type { Scenery } from "./scenery";

/** The ground counts up to this many times the camera's distance; near the horizon it is no use. */
const REACH = 10;
const RING_SHARE_OF_DISTANCE = 1 / 25;

export class DropSpot extends Mesh<RingGeometry, MeshBasicMaterial> {
  constructor(canvas: HTMLCanvasElement, scenery: Scenery, view: () => View, changed: () => void) {
    const overlay = { side: DoubleSide, transparent: true, depthTest: false, toneMapped: false };
    super(new RingGeometry(0.8, 1, 40), new MeshBasicMaterial(overlay));
    this.visible = false;
    this.renderOrder = 4;
    effect(() => void this.material.color.set(themeColor("accent")));

    placement.middleOfView = () => {
      const middle = spotUnder(view().size.clone().multiplyScalar(0.5), scenery, view());
      return middle.toArray().map((part) => round(part, 1));
    };

    const hide = (): void => {
      this.visible = false;
      changed();
    };
    canvas.addEventListener("dragover", (event) => {
      if (!carriesAsset(event)) return;
      event.preventDefault();
      const spot = spotUnder(pixelOf(event), scenery, view());
      if (this.visible && spot.equals(this.position)) return;
      this.visible = true;
      this.position.copy(spot);
      this.rotation.x = flatView.peek() ? 0 : Math.PI / 2;
      this.scale.setScalar(view().distance * RING_SHARE_OF_DISTANCE);
      changed();
    });
    canvas.addEventListener("dragleave", hide);
    canvas.addEventListener("drop", (event) => {
      const asset = droppedAsset(event);
      if (!asset) return;
      event.preventDefault();
      hide();
      const position = spotUnder(pixelOf(event), scenery, view()).toArray();
      if (asset.kind !== "other") placePrefab(asset.path, { position });
      else notify("error", `${asset.path} is not a prefab or a model, so it cannot be placed`);
    });
  }
}

const pixelOf = (event: DragEvent): Vector2 => new Vector2(event.offsetX, event.offsetY);

/** On the nearest mesh, or else on the grid, or else in the air ahead. In 2D, always at z = 0. */
function spotUnder(pixel: Vector2, scenery: Scenery, view: View): Vector3 {
  const flat = flatView.peek();
  const raycaster = rayThrough(pixel, view);
  const upright = flat ? 2 : 1;
  const grid = raycaster.ray.distanceToPlane(new Plane(new Vector3().setComponent(upright, 1)));
  const mesh = flat ? undefined : scenery.pick(raycaster, view).find(({ surface }) => surface);
  const onGrid = grid !== null && (flat || grid < view.distance * REACH);
  const spot = raycaster.ray.at(mesh?.distance ?? (onGrid ? grid : view.distance), new Vector3());

  const step = snapping.peek() ? snapSteps.translate.peek() : 0;
  const snap = (value: number, axis: number): number =>
    round(step > 0 && axis !== upright ? Math.round(value / step) * step : value, 3);
  return spot.fromArray(spot.toArray().map(snap));
}
