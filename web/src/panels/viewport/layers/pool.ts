// The light pool's real lights, at the brightness to which each has faded. They cast no shadows.
import type { Components } from "@livelink/client";
import { Box2, Group, MathUtils, Vector2, Vector3 } from "three";
import { isShown, viewedState } from "../../../state/tools";
import type { Layer, View } from "./layer";
import type { LightData } from "./lighting";
import { POOL, poolUniforms } from "./shading";

/** A light with no range is taken to end where it casts this little. */
const LUX_MIN = 0.02;

interface Lit {
  data: LightData;
  brightness: number;
  pose: Float32Array;
}

export class Pool extends Group implements Layer {
  readonly #lit = new Map<string, Lit>();
  figures = { pooled: 0 };

  put(guid: string, { Light, LitLight }: Components, pose: Float32Array): void {
    // The editing state has no pool, so there the nearest are lit.
    const brightness = Number(LitLight?.brightness ?? viewedState.peek() === "editing");
    if (Light && brightness > 0)
      this.#lit.set(guid, { data: Light as LightData, brightness, pose });
    else this.drop(guid);
  }

  drop(guid: string): void {
    this.#lit.delete(guid);
  }

  update({ camera }: View): void {
    const { poolLights, poolTiles, poolProjection, poolIsLit } = poolUniforms;
    const lights = (isShown("Scene lights") ? [...this.#lit.values()] : [])
      .map((lit) => {
        const place = new Vector3().fromArray(lit.pose, 12).applyMatrix4(camera.matrixWorldInverse);
        return { ...lit, place, range: lit.data.range || Math.sqrt(lit.data.intensity / LUX_MIN) };
      })
      .sort((a, b) => a.place.lengthSq() - b.place.lengthSq())
      .slice(0, POOL.lightsMax);
    this.figures.pooled = lights.length;
    poolIsLit.value = lights.length > 0;
    if (lights.length === 0) return;

    const rows = poolLights.value.image.data as Float32Array;
    const tiles = (poolTiles.value.image.data as Float32Array).fill(0);
    for (const [row, { data, brightness, pose, place, range }] of lights.entries()) {
      const color = data.color.slice(0, 3).map((part) => part * data.intensity * brightness);
      const backwards = new Vector3()
        .fromArray(pose, 8)
        .transformDirection(camera.matrixWorldInverse);
      const [outer, inner] = coneOf(data);
      rows.set(
        [...place, range, ...color, outer, ...backwards, inner],
        row * POOL.texelsPerLight * 4,
      );
      list(tiles, row, coverOf(place, range, camera));
    }
    poolProjection.value.copy(camera.projectionMatrix);
    poolLights.value.needsUpdate = poolTiles.value.needsUpdate = true;
  }
}

/** The cosines between which it fades in. */
function coneOf({ type, outerAngle, innerAngle }: LightData): [number, number] {
  if (type !== "spot") return [-3, -2];
  const outer = Math.cos(MathUtils.degToRad(outerAngle));
  return [outer, Math.max(Math.cos(MathUtils.degToRad(innerAngle)), outer + 1e-4)];
}

/** On the screen, from -1 to 1: the part of the cube around a light that is in front of the camera. */
function coverOf(place: Vector3, range: number, camera: View["camera"]): Box2 {
  const cover = new Box2();
  if (place.z - range > -camera.near) return cover;
  const corner = new Vector3();
  for (let bits = 0; bits < 8; bits++) {
    corner.set(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1);
    corner.multiplyScalar(range).add(place);
    const { x, y } = corner
      .setZ(Math.min(corner.z, -camera.near))
      .applyMatrix4(camera.projectionMatrix);
    cover.expandByPoint(new Vector2(x, y));
  }
  return cover;
}

function list(tiles: Float32Array, row: number, { min, max }: Box2): void {
  const { tilesAcross, lightsPerTileMax } = POOL;
  const cell = (value: number): number => Math.floor(((value + 1) / 2) * tilesAcross);
  for (let y = Math.max(0, cell(min.y)); y <= Math.min(tilesAcross - 1, cell(max.y)); y++) {
    for (let x = Math.max(0, cell(min.x)); x <= Math.min(tilesAcross - 1, cell(max.x)); x++) {
      const start = (y * tilesAcross + x) * (lightsPerTileMax + 1);
      const count = (tiles[start] as number) + 1;
      if (count > lightsPerTileMax) continue;
      tiles[start] = count;
      tiles[start + count] = row;
    }
  }
}
