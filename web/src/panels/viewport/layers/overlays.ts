// The lines and dots that modules draw: colliders, trigger boxes, roads. What lies behind something
// shows faintly. The server sends each entity's strokes in its look, and they follow its pose.
import type { Components } from "@livelink/client";
import {
  type BufferAttribute,
  BufferGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Points,
  PointsMaterial,
  type Raycaster,
  Sphere,
  Vector3,
} from "three";
import { driving } from "../../../state/tools";
import { overlayAskedFor } from "../overlay-switches";
import { withRoom } from "./flat";
import type { Hit, Layer, View } from "./layer";

const DOT_PIXELS = 7;
const PICK_PIXELS = { lines: 3, dots: 7 };
const HIDDEN_OPACITY = 0.25;

type Kind = "lines" | "dots";
type Space = "local" | "unscaled" | "planar" | "world";
type Stroke = { space: Space; color: number[] } & Partial<Record<Kind, number[]>>;

interface Drawing {
  strokes: Stroke[];
  pose: Float32Array;
}

export class Overlays extends Group implements Layer {
  readonly #drawings = new Map<string, Drawing>();
  readonly #geometries = { lines: new BufferGeometry(), dots: new BufferGeometry() };
  #changed = true;

  constructor() {
    super();
    const style = {
      vertexColors: true,
      transparent: true,
      depthWrite: false,
      toneMapped: false,
      fog: false,
    };
    const { lines, dots } = this.#geometries;
    lines.boundingSphere = dots.boundingSphere = new Sphere();
    this.add(
      new LineSegments(lines, new LineBasicMaterial(style)),
      new LineSegments(
        lines,
        new LineBasicMaterial({ ...style, depthTest: false, opacity: HIDDEN_OPACITY }),
      ),
      new Points(
        dots,
        new PointsMaterial({
          ...style,
          depthTest: false,
          size: DOT_PIXELS,
          sizeAttenuation: false,
        }),
      ),
    );
    for (const child of this.children)
      Object.assign(child, { frustumCulled: false, renderOrder: 1 });
  }

  get figures(): Record<string, number> {
    return { overlaid: this.#drawings.size };
  }

  put(guid: string, look: Components, pose: Float32Array): void {
    this.#drawings.set(guid, { strokes: look.$overlay?.strokes as Stroke[], pose });
    this.#changed = true;
  }

  drop(guid: string): void {
    this.#changed = this.#drawings.delete(guid) || this.#changed;
  }

  update(): void {
    this.visible = !driving.peek() || overlayAskedFor();
    if (!this.#changed) return;
    this.#changed = false;
    this.#fill("lines");
    this.#fill("dots");
    for (const child of this.children)
      child.visible = (child as Points).geometry.drawRange.count > 0;
  }

  /** A dot is drawn over everything, so it is picked first. */
  pick({ ray }: Raycaster, { camera, size }: View): Hit[] {
    const [from, to, nearest, clip] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
    const metresPerPixel = (at: Vector3): number => {
      const depth = "fov" in camera ? -clip.copy(at).applyMatrix4(camera.matrixWorldInverse).z : 1;
      return (2 * depth) / (camera.projectionMatrix.elements[5] as number) / size.y;
    };
    const hits: Hit[] = [];
    for (const [guid, { strokes, pose }] of this.visible ? this.#drawings : []) {
      for (const { space, lines, dots } of strokes) {
        const [matrix, points, step] = [matrixOf(space, pose), lines ?? dots ?? [], lines ? 3 : 0];
        for (let at = 0; at < points.length; at += step + 3) {
          from.fromArray(points, at).applyMatrix4(matrix);
          to.fromArray(points, at + step).applyMatrix4(matrix);
          const squared = lines
            ? ray.distanceSqToSegment(from, to, undefined, nearest)
            : ray.distanceSqToPoint(nearest.copy(from));
          const pixels = Math.sqrt(Math.max(0, squared)) / metresPerPixel(nearest);
          if (!(pixels >= 0 && pixels <= PICK_PIXELS[lines ? "lines" : "dots"])) continue;
          hits.push({
            guid,
            distance: lines ? nearest.distanceTo(ray.origin) : pixels - PICK_PIXELS.dots,
          });
        }
      }
    }
    return hits;
  }

  #fill(kind: Kind): void {
    const geometry = this.#geometries[kind];
    let count = 0;
    for (const { strokes } of this.#drawings.values()) {
      for (const stroke of strokes) count += (stroke[kind]?.length ?? 0) / 3;
    }
    geometry.setDrawRange(0, count);
    if (count === 0) return;
    const positions = withRoom(geometry, "position", 3, count);
    const colors = withRoom(geometry, "color", 4, count);
    let vertex = 0;
    for (const { strokes, pose } of this.#drawings.values()) {
      for (const stroke of strokes) vertex = write(stroke, kind, pose, positions, colors, vertex);
    }
  }
}

const point = new Vector3();
const scratch = new Matrix4();

/** Returns the next free vertex. */
function write(
  stroke: Stroke,
  kind: Kind,
  pose: Float32Array,
  positions: BufferAttribute,
  colors: BufferAttribute,
  first: number,
): number {
  const points = stroke[kind];
  if (!points) return first;
  const matrix = matrixOf(stroke.space, pose);
  const [red = 1, green = 1, blue = 1, alpha = 1] = stroke.color;
  let vertex = first;
  for (let at = 0; at < points.length; at += 3, vertex++) {
    const { x, y, z } = point.fromArray(points, at).applyMatrix4(matrix);
    positions.setXYZ(vertex, x, y, z);
    colors.setXYZW(vertex, red, green, blue, alpha);
  }
  return vertex;
}

/** It lasts until the next call. */
function matrixOf(space: Space, pose: Float32Array): Matrix4 {
  if (space === "world") return scratch.identity();
  scratch.fromArray(pose);
  if (space === "local") return scratch;
  if (space === "unscaled") scratch.extractRotation(scratch);
  else scratch.makeRotationZ(Math.atan2(pose[1] as number, pose[0] as number));
  return scratch.setPosition(point.fromArray(pose, 12));
}
