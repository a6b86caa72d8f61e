// What can be done to an object, from whichever panel or key.
import type { Components, Operation } from "@livelink/client";
import { attempt } from "./notices";
import { edit } from "./scene";
import { select } from "./selection";

const shape = (mesh: string): Components => ({ MeshRenderer: { mesh } });

export const PRESETS: Record<string, Components> = {
  Empty: {},
  Cube: shape("cube"),
  Sphere: shape("sphere"),
  Cylinder: shape("cylinder"),
  Capsule: shape("capsule"),
  Plane: shape("plane"),
  Light: { Transform: { position: [0, 3, 0] }, Light: { intensity: 20 } },
  Camera: { Transform: { position: [0, 2, 6] }, Camera: {} },
  Particles: { ParticleEmitter: {} },
};

async function editAndSelect(op: Operation): Promise<void> {
  const [created] = await edit([op]);
  if (created !== undefined) select(created);
}

export function createObject(name: string, components: Components): void {
  attempt("create it", editAndSelect({ op: "create", name, components }));
}

export function duplicateObject(id: string): void {
  attempt("duplicate it", editAndSelect({ op: "duplicate", id }));
}

export function deleteObject(id: string): void {
  attempt("delete it", edit([{ op: "delete", id }]));
}

export function setActive(id: string, value: boolean): void {
  attempt("switch it", edit([{ op: "set", id, path: "/active", value }]));
}

export function moveObject(id: string, parent: string | null, before?: string): void {
  attempt("move it", edit([{ op: "move", id, parent, before }]));
}

/** Adds an instance of a prefab or a model, named after its file, and selects it. */
export function placePrefab(prefab: string, where: { parent?: string; position?: number[] }): void {
  const name = prefab.replace(/^.*\/|(\.scene)?\.\w+$/g, "");
  const { parent, position } = where;
  const components = position && { Transform: { position } };
  attempt("place it", editAndSelect({ op: "create", name, prefab, parent, components }));
}
