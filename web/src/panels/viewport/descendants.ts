import { isSpawned } from "../../lib/guids";
import { client } from "../../state/connection";

const BRANCHES_MAX = 50;
const CHILDREN_MAX = 100;

/** Enough of an object's descendants, nearest first, to judge how much room it takes. */
export async function someDescendants(id: string): Promise<string[]> {
  const found: string[] = [];
  const branches = isSpawned(id) ? [] : [id];
  for (const parent of branches) {
    const { objects } = await client.call("scene.list", { parent, limit: CHILDREN_MAX });
    for (const row of objects) {
      found.push(row.id);
      if (row.children > 0 && branches.length < BRANCHES_MAX) branches.push(row.id);
    }
  }
  return found;
}
