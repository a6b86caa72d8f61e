// What the 2D layers share: convex outlines in an entity's XY plane.
import {
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  Float32BufferAttribute,
  Plane,
  type Ray,
  Vector3,
} from "three";

export type Point = [number, number];

/** Convex outlines in the XY plane, as triangles. */
export function filled(outlines: Point[][]): BufferGeometry {
  const corners = outlines.flatMap((points) =>
    points.slice(2).flatMap((last, at) => [points[0], points[at + 1], last] as Point[]),
  );
  const positions = corners.flatMap(([x, y]) => [x, y, 0]);
  return new BufferGeometry().setAttribute("position", new Float32BufferAttribute(positions, 3));
}

/** Writes the point's place in the world as vertex number `vertex`. */
export function place(
  positions: BufferAttribute,
  vertex: number,
  pose: Float32Array,
  x: number,
  y: number,
): void {
  for (let axis = 0; axis < 3; axis++) {
    positions.array[vertex * 3 + axis] =
      (pose[axis] as number) * x + (pose[4 + axis] as number) * y + (pose[12 + axis] as number);
  }
}

/** How far along the ray it meets the outline, from either side, if it does. */
export function distanceTo(ray: Ray, outline: Point[], pose: Float32Array): number | undefined {
  const [across, up, origin] = [0, 4, 12].map((at) => new Vector3().fromArray(pose, at)) as [
    Vector3,
    Vector3,
    Vector3,
  ];
  const normal = across.clone().cross(up);
  const plane = new Plane().setFromNormalAndCoplanarPoint(normal.clone().normalize(), origin);
  const distance = normal.lengthSq() > 0 ? ray.distanceToPlane(plane) : null;
  if (distance === null) return undefined;

  const offset = ray.at(distance, new Vector3()).sub(origin);
  const x = offset.clone().cross(up).dot(normal) / normal.lengthSq();
  const y = across.cross(offset).dot(normal) / normal.lengthSq();
  const sides = outline.map(([fromX, fromY], at) => {
    const [toX, toY] = outline[(at + 1) % outline.length] as Point;
    return (toX - fromX) * (y - fromY) - (toY - fromY) * (x - fromX);
  });
  return Math.min(...sides) >= 0 || Math.max(...sides) <= 0 ? distance : undefined;
}

/** The attribute, or a larger one if it cannot hold `count` vertices; marked for upload. */
export function withRoom(
  geometry: BufferGeometry,
  name: string,
  size: number,
  count: number,
): BufferAttribute {
  const known = geometry.getAttribute(name) as BufferAttribute | undefined;
  if (known && known.count >= count) {
    known.needsUpdate = true;
    return known;
  }
  geometry.dispose();
  const larger = new BufferAttribute(new Float32Array(count * 2 * size), size);
  geometry.setAttribute(name, larger.setUsage(DynamicDrawUsage));
  return larger;
}
