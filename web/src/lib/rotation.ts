// Authored rotations: three Euler angles in degrees (R = Ry·Rx·Rz), or a quaternion.
import { Euler, MathUtils, Quaternion } from "three";

export function toQuaternion(rotation: readonly number[]): Quaternion {
  if (rotation.length === 4) return new Quaternion().fromArray(rotation).normalize();
  const [x, y, z] = rotation.map(MathUtils.degToRad);
  return new Quaternion().setFromEuler(new Euler(x, y, z, "YXZ"));
}

/** Of all the Euler angles that mean `rotation`, those closest to `near`. */
export function nearestEuler(rotation: Quaternion, near: readonly number[] = [0, 0, 0]): number[] {
  const euler = new Euler().setFromQuaternion(rotation, "YXZ");
  const x = MathUtils.radToDeg(euler.x);
  const y = MathUtils.radToDeg(euler.y);
  const z = MathUtils.radToDeg(euler.z);
  const roll = near[2] ?? 0;
  // Pointing straight up or down, y and z turn about the same axis: z can stay as it was.
  const locked = Math.abs(x) > 89.97;
  const first = locked ? [x, y + Math.sign(x) * (roll - z), roll] : [x, y, z];
  const second = locked ? first : [180 - x, y + 180, z + 180];

  const gap = (angle: number, axis: number): number => (near[axis] ?? 0) - angle;
  const unwrap = (angles: number[]): number[] =>
    angles.map((angle, axis) => angle + 360 * Math.round(gap(angle, axis) / 360));
  const distance = (angles: number[]): number => Math.hypot(...angles.map(gap));
  const [a, b] = [unwrap(first), unwrap(second)];
  return distance(a) <= distance(b) ? a : b;
}
