import { ErrorCode } from "@livelink/client";
import { isSpawned } from "../../lib/guids";
import { client } from "../../state/connection";
import { hasCode } from "../../state/notices";

const BRANCHES_MAX = 50;
const CHILDREN_MAX = 100;

/** Enough of some objects' descendants, nearest first, to show how much room they take. */
export async function someDescendants(ids: readonly string[]): Promise<string[]> {
  const found: string[] = [];
  let level = ids.filter((id) => !isSpawned(id));
  for (let left = BRANCHES_MAX; left > 0 && level.length > 0; ) {
    const asked = level.slice(0, left);
    const rows = (await Promise.all(asked.map(childrenOf))).flat();
    left -= asked.length;
    found.push(...rows.map(({ id }) => id));
    level = rows.filter(({ children }) => children > 0).map(({ id }) => id);
  }
  return found;
}

async function childrenOf(parent: string): Promise<{ id: string; children: number }[]> {
  try {
    return (await client.call("scene.list", { parent, limit: CHILDREN_MAX })).objects;
  } catch (error) {
    if (hasCode(error, ErrorCode.notFound)) return [];
    throw error;
  }
}
