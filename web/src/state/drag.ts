// Turns a gizmo's drag into edits. The gizmo sits on the live pose, but what is sent is the
// *authored* value plus the drag's delta, for the changed axes only. So whatever the game is doing
// to the other axes carries on, and none of it leaks into the scene.
import type { Json, Operation } from "@livelink/client";
import { Matrix3, Matrix4, Quaternion, type Vector3 } from "three";
import { coalesce } from "../lib/coalesce";
import { isSpawned } from "../lib/guids";
import { round, tidy } from "../lib/numbers";
import { nearestEuler, toQuaternion } from "../lib/rotation";
import { randomToken } from "../lib/text";
import { client } from "./connection";
import { attempt } from "./notices";
import { edit } from "./scene";
import type { Tool } from "./tools";

/** Since the drag began: a move or a turn (in radians) in world space, or a factor for each axis. */
export type Delta =
  | { tool: "translate"; offset: Vector3 }
  | { tool: "rotate"; axis: Vector3; angle: number }
  | { tool: "scale"; factor: Vector3 };

const TARGETS = {
  translate: { field: "position", component: "Translation", absent: [0, 0, 0] },
  rotate: { field: "rotation", component: "Rotation", absent: [0, 0, 0] },
  scale: { field: "scale", component: "NonUniformScale", absent: [1, 1, 1] },
};

interface Origin {
  value: number[];
  worldToParent: Matrix3;
}

/** The drag before, whose last edit must land before the next one reads its start. */
let previous: Promise<unknown> = Promise.resolve();

export class Drag {
  readonly #id: string;
  readonly #tool: Tool;
  readonly #gesture = randomToken();
  readonly #origin: Promise<Origin>;
  #delta: Delta | null = null;
  #sent: number[] | undefined;

  constructor(id: string, tool: Tool) {
    this.#id = id;
    this.#tool = tool;
    this.#origin = previous.then(() => readOrigin(id, tool));
    this.update(null);
  }

  /** Null puts the object back. */
  update(delta: Delta | null): void {
    this.#delta = delta;
    const sending = this.#send();
    previous = sending.catch(() => {});
    attempt(this.#tool === "translate" ? "move it" : `${this.#tool} it`, sending);
  }

  readonly #send = coalesce(async () => {
    const origin = await this.#origin;
    const sent = this.#sent ?? origin.value;
    const next = this.#delta ? applyDelta(origin, this.#delta, sent) : origin.value;
    const ops = operations(this.#id, this.#tool, sent, next);
    if (ops.length === 0) return;
    await edit(ops, this.#gesture);
    this.#sent = next;
  });
}

async function readOrigin(id: string, tool: Tool): Promise<Origin> {
  const { field, component, absent } = TARGETS[tool];
  const [entity, object] = await Promise.all([
    client.call("world.get", { entity: id }),
    isSpawned(id) ? null : client.call("scene.get", { id }),
  ]);
  const value = object
    ? (object.components?.Transform?.[field] ?? absent)
    : (entity.components[component]?.value ?? (tool === "rotate" ? [0, 0, 0, 1] : absent));

  const parentToWorld = new Matrix4();
  const parent = entity.components.Parent?.value;
  if (typeof parent === "string") {
    const pose = (await client.call("world.get", { entity: parent })).components.LocalToWorld;
    if (pose) parentToWorld.fromArray(pose.value as number[]);
  }
  const worldToParent = new Matrix3().setFromMatrix4(parentToWorld).invert();
  return { value: value as number[], worldToParent };
}

function applyDelta({ value, worldToParent }: Origin, delta: Delta, last: number[]): number[] {
  if (delta.tool === "scale") {
    return value.map((start, axis) => {
      const factor = round(delta.factor.getComponent(axis), 2);
      return factor === 1 ? start : tidy(start * factor);
    });
  }
  if (delta.tool === "translate") {
    const offset = delta.offset.clone().applyMatrix3(worldToParent);
    // To the world's millimetre, however the parent is scaled.
    const unitsPerMetre = Math.cbrt(Math.abs(worldToParent.determinant())) || 1;
    const decimals = Math.min(9, Math.max(0, 3 - Math.round(Math.log10(unitsPerMetre))));
    return value.map((start, axis) => {
      const step = round(offset.getComponent(axis), decimals);
      return step === 0 ? start : round(start + step, decimals);
    });
  }
  // In a mirrored parent, the same turn goes the other way round.
  const angle = delta.angle * Math.sign(worldToParent.determinant());
  const axis = delta.axis.clone().applyMatrix3(worldToParent).normalize();
  const turned = new Quaternion().setFromAxisAngle(axis, angle).multiply(toQuaternion(value));
  if (value.length === 4) return turned.toArray().map((part) => round(part, 6));
  return nearestEuler(turned, last).map((degrees, index) => {
    const start = value[index] ?? 0;
    return Math.abs(degrees - start) < 0.05 ? start : round(degrees, 1);
  });
}

function operations(id: string, tool: Tool, from: number[], to: number[]): Operation[] {
  const changed = [...to.keys()].filter((axis) => to[axis] !== from[axis]);
  if (changed.length === 0) return [];
  const set = (path: string, value: Json): Operation => ({ op: "set", id, path, value });
  const { field, component } = TARGETS[tool];
  // An entity may not have the component yet.
  if (isSpawned(id) && tool !== "translate")
    return [set(`/components/${component}`, { value: to })];
  const path = isSpawned(id) ? `/components/${component}/value` : `/components/Transform/${field}`;
  if (tool === "rotate") return [set(path, to)];
  return changed.map((axis) => set(`${path}/${axis}`, to[axis] ?? 0));
}
