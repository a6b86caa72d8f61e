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

export interface Poses {
  /** Where an entity is in the view: its LocalToWorld. */
  of(guid: string): Float32Array | undefined;
  /** Fetches those that are out of sight. */
  reveal(guids: string[]): Promise<void>;
}

interface Origin {
  id: string;
  value: number[];
  worldToParent: Matrix3;
}

/** The drag before, whose last edit must land before the next one reads its start. */
let previous: Promise<unknown> = Promise.resolve();

/** Moves several objects together, and turns or scales each about its own origin. */
export class Drag {
  readonly #tool: Tool;
  readonly #gesture = randomToken();
  readonly #origins: Promise<Origin[]>;
  readonly #sent = new Map<string, number[]>();
  #delta: Delta | null = null;

  constructor(ids: readonly string[], tool: Tool, poses: Poses) {
    this.#tool = tool;
    this.#origins = previous.then(() => readOrigins(ids.filter(poses.of), tool, poses));
  }

  /** Null puts the objects back. */
  update(delta: Delta | null): void {
    this.#delta = delta;
    const sending = this.#send();
    previous = sending.catch(() => {});
    attempt(this.#tool === "translate" ? "move it" : `${this.#tool} it`, sending);
  }

  readonly #send = coalesce(async () => {
    const steps = (await this.#origins).map((origin) => {
      const { id, value } = origin;
      const sent = this.#sent.get(id) ?? value;
      const next = this.#delta ? applyDelta(origin, this.#delta, sent) : value;
      return { id, next, ops: operations(id, this.#tool, sent, next) };
    });
    // What was spawned is edited in the live world, and so in a request of its own.
    for (const spawned of [false, true]) {
      const part = steps.filter(({ id }) => isSpawned(id) === spawned);
      const ops = part.flatMap((step) => step.ops);
      if (ops.length > 0) await edit(ops, this.#gesture);
      for (const { id, next } of part) this.#sent.set(id, next);
    }
  });
}

/** Leaves out those that go along with an ancestor, which would otherwise move twice. */
async function readOrigins(ids: string[], tool: Tool, poses: Poses): Promise<Origin[]> {
  const known = new Map<string, Promise<Placement>>();
  const read = (id: string): Promise<Placement> => {
    const placement = known.get(id) ?? readPlacement(id, tool);
    known.set(id, placement);
    return placement;
  };
  const dragged = new Set(ids);
  const originOf = async (id: string): Promise<Origin[]> => {
    const { value, parent } = await read(id);
    const seen = new Set([id]); // The game may have made a cycle.
    for (let above = parent; above && ids.length > 1; above = (await read(above)).parent) {
      if (seen.has(above)) break;
      if (dragged.has(above)) return [];
      seen.add(above);
    }
    if (parent && !poses.of(parent)) await poses.reveal([parent]);
    const pose = poses.of(parent ?? "");
    const parentToWorld = pose ? new Matrix4().fromArray(pose) : new Matrix4();
    return [{ id, value, worldToParent: new Matrix3().setFromMatrix4(parentToWorld).invert() }];
  };
  return (await Promise.all(ids.map(originOf))).flat();
}

interface Placement {
  value: number[];
  parent: string | undefined;
}

async function readPlacement(id: string, tool: Tool): Promise<Placement> {
  const { field, component, absent } = TARGETS[tool];
  if (!isSpawned(id)) {
    const { components, parent } = await client.call("scene.get", { id });
    const value = (components?.Transform?.[field] ?? absent) as number[];
    return { value, parent: parent ?? undefined };
  }
  const { components } = await client.call("world.get", { entity: id });
  const value = components[component]?.value ?? (tool === "rotate" ? [0, 0, 0, 1] : absent);
  return { value: value as number[], parent: components.Parent?.value as string | undefined };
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
