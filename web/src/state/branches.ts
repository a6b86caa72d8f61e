// Where the hierarchy's lines come from: objects, their additional entities, and what the game spawned.
import { ErrorCode, type Row } from "@livelink/client";
import { client } from "./connection";
import { hasCode } from "./notices";
import { openPrefab } from "./prefabs";

/** A list of siblings: an object's id, null for the roots, or one of those below. */
export type BranchKey = string | null;

/** The heading above the spawned entities, and their branch. No entity has this GUID. */
export const SPAWNED = "~";
/** A branch of that heading alone, after the roots. It is empty while nothing is spawned. */
export const AFTER_ROOTS = "~~";

export interface Page {
  objects: Row[];
  total: number;
}

/** The branches under a row, in order. */
export function branchesOf({ id, children, additional }: Row): string[] {
  return [...(additional ? [`${id}#`] : []), ...(children > 0 ? [id] : [])];
}

export function entityRow(id: string, name: string, parent: string | null, children = 0): Row {
  return {
    id,
    name,
    parent,
    children,
    active: true,
    activeInHierarchy: true,
    components: [],
    problems: false,
  };
}

async function read(key: BranchKey, offset: number, limit: number): Promise<Page> {
  const prefab = openPrefab.peek();
  if (key === AFTER_ROOTS) {
    const total = prefab === null ? (await client.call("world.spawned", { limit: 1 })).total : 0;
    const objects = total > 0 ? [entityRow(SPAWNED, "Spawned", null, total)] : [];
    return { objects, total: objects.length };
  }
  if (key === SPAWNED) {
    const { entities, total } = await client.call("world.spawned", { offset, limit });
    return { objects: entities.map(({ guid, name }) => entityRow(guid, name, SPAWNED)), total };
  }
  if (key?.endsWith("#")) {
    const id = key.slice(0, -1);
    const guids = (await client.call("scene.explain", { id })).entities.slice(1);
    const rows = guids
      .slice(offset, offset + limit)
      .map((guid) => entityRow(guid, guid.slice(id.length), id));
    return { objects: rows, total: guids.length };
  }
  if (key !== null || prefab === null)
    return client.call("scene.list", { parent: key, offset, limit });
  const { objects } = await client.call("scene.locate", { ids: [prefab] });
  return { objects, total: objects.length };
}

export async function fetchRows(key: BranchKey, offset: number, limit: number): Promise<Page> {
  try {
    return await read(key, offset, limit);
  } catch (error) {
    if (hasCode(error, ErrorCode.notFound)) return { objects: [], total: 0 };
    throw error;
  }
}
