// What can be done to objects, from whichever panel or key.
import type { Components, Operation } from "@livelink/client";
import { stemOf } from "../lib/files";
import { isSpawned } from "../lib/guids";
import { round } from "../lib/numbers";
import { plural, randomToken } from "../lib/text";
import { client } from "./connection";
import type { Located } from "./methods";
import { attempt, notify } from "./notices";
import { numbering } from "./numbering";
import { openPrefab } from "./prefabs";
import { transact } from "./scene";
import { selectMany } from "./selection";

type Ids = readonly string[];

const shape = (mesh: string): Components => ({ MeshRenderer: { mesh } });

export const PRESETS: Record<string, Components> = {
  Empty: {},
  Cube: shape("cube"),
  Sphere: shape("sphere"),
  Cylinder: shape("cylinder"),
  Capsule: shape("capsule"),
  Plane: shape("plane"),
  Sprite: { SpriteRenderer: {} },
  Sun: {
    Transform: { position: [0, 5, 0], rotation: [-50, 30, 0] },
    Light: { type: "directional" },
  },
  Light: { Transform: { position: [0, 3, 0] }, Light: { intensity: 20 } },
  Camera: { Transform: { position: [0, 2, 6] }, Camera: {} },
  Particles: { ParticleEmitter: {} },
};

function byPlace(a: Located, b: Located): number {
  const level = a.indexes.findIndex((index, at) => index !== b.indexes[at]);
  return (a.indexes[level] ?? 0) - (b.indexes[level] ?? 0);
}

/** Those that are not inside another of them, in the hierarchy's order. */
export async function topmost(ids: Ids): Promise<Located[]> {
  const named = new Set(ids);
  const { objects } = await client.call("scene.locate", { ids });
  return objects.filter(({ ancestors }) => !ancestors.some((id) => named.has(id))).sort(byPlace);
}

/** For the history: one object's name, or how many there are. */
function namesOf(rows: Located[]): string {
  return rows.length === 1 ? (rows[0]?.name ?? "") : plural(rows.length, "object");
}

/** Adds objects, numbers those that need it in the same step of undo, and selects them. */
export async function editAndSelect(ops: Operation[], label: string): Promise<void> {
  const step = { label, gesture: randomToken() };
  const { created } = await transact(ops, step);
  await transact(await numbering(created), step);
  selectMany(created);
}

/** Where new objects go. The viewport replaces this, if it can draw. */
export const placement = { middleOfView: (): number[] => [0, 0, 0] };

/** Under an object, or the prefab that is open; or else at the top of the scene, in view. */
export function createObject(name: string, preset: Components, under?: string): void {
  const parent = under ?? openPrefab.peek() ?? undefined;
  const components = parent === undefined ? movedBy(preset, placement.middleOfView()) : preset;
  const op: Operation = { op: "create", name, components, parent };
  attempt("create it", editAndSelect([op], `Create ${name}`));
}

function movedBy(preset: Components, offset: number[]): Components {
  if (offset.every((part) => part === 0)) return preset;
  const own = preset.Transform?.position as number[] | undefined;
  const position = offset.map((part, axis) => round(part + (own?.[axis] ?? 0), 3));
  return { ...preset, Transform: { ...preset.Transform, position } };
}

/** Adds an instance of a prefab or a model, named after its file, and selects it. */
export function placePrefab(
  prefab: string,
  where: { parent?: string; before?: string; position?: number[] },
): void {
  const { parent, before, position } = where;
  const name = stemOf(prefab);
  const components = position && { Transform: { position } };
  const op = { op: "create", name, prefab, parent, before, components } as const;
  attempt("place it", editAndSelect([op], `Place ${name}`));
}

export function duplicateObjects(ids: Ids): void {
  const duplicate = async (): Promise<void> => {
    const rows = await topmost(ids);
    if (rows.length === 0) return;
    await editAndSelect(
      rows.map(({ id }) => ({ op: "duplicate", id })),
      `Duplicate ${namesOf(rows)}`,
    );
  };
  attempt("duplicate it", duplicate());
}

export function deleteObjects(ids: Ids): void {
  const remove = async (): Promise<void> => {
    const rows = await topmost(ids);
    // A spawned instance takes its members with it.
    const spawned = ids.filter(
      (id) => isSpawned(id) && !(id.includes("/") && ids.includes(id.replace(/\/.*/, ""))),
    );
    const ops = [...rows.map(({ id }) => id), ...spawned].map(
      (id) => ({ op: "delete", id }) as const,
    );
    await transact(ops, { label: `Delete ${namesOf(rows)}` });
    if (spawned.length > 0) selectMany([]);
  };
  attempt("delete it", remove());
}

export function setActive(ids: Ids, value: boolean): void {
  const ops = ids.map((id) => ({ op: "set", id, path: "/active", value }) as const);
  attempt("switch it", transact(ops, { label: value ? "Activate" : "Deactivate" }));
}

/** They keep their order, and their places in the world. */
export function moveObjects(ids: Ids, parent: string | null, before?: string): void {
  const move = async (): Promise<void> => {
    const rows = await topmost(ids);
    const ops = rows.map(({ id }) => ({ op: "move", id, parent, before }) as const);
    const { problems = [] } = await transact(ops, { label: `Move ${namesOf(rows)}` });
    if (problems[0]) notify("warning", `Moved, but ${problems[0].message}`);
  };
  attempt("move it", move());
}
