// Numbers for new objects that are named like a sibling, so that Cube is followed by Cube 2.
import type { Operation, Row } from "@livelink/client";
import { client } from "./connection";
import { findObjects } from "./search";

/** Names need not differ, so the search for clashes gives up early. */
const OBJECTS_NUMBERED_MAX = 100;
const NAMESAKES_MAX = 1000;

/** `Rock_07` is `Rock_` and `07`. A name without a number counts as the first. */
function split(name: string): { stem: string; digits: string } {
  const [, stem = `${name} `, digits = "1"] = /^(.*\D)(\d{1,9})$/s.exec(name) ?? [];
  return { stem, digits };
}

function nextName(name: string, taken: string[]): string {
  const { stem, digits } = split(name);
  const series = taken.map(split).filter((other) => other.stem === stem);
  const highest = Math.max(...series.map((other) => Number(other.digits)));
  return stem + String(highest + 1).padStart(digits.length, "0");
}

async function namesBeside({ name, parent }: Row, fresh: readonly string[]): Promise<string[]> {
  const found = await findObjects(split(name).stem.trim(), NAMESAKES_MAX, parent);
  if (found.length === NAMESAKES_MAX)
    found.push(...(await findObjects(name, NAMESAKES_MAX, parent)));
  return found
    .filter((row) => row.parent === parent && !fresh.includes(row.id))
    .map((row) => row.name);
}

/** The renames that tell these new objects from their siblings. */
export async function numbering(ids: readonly string[]): Promise<Operation[]> {
  if (ids.length > OBJECTS_NUMBERED_MAX) return [];
  const takenBySeries = new Map<string, string[]>();
  const ops: Operation[] = [];
  for (const row of (await client.call("scene.locate", { ids })).objects) {
    const series = JSON.stringify([row.parent, split(row.name).stem]);
    const taken = takenBySeries.get(series) ?? (await namesBeside(row, ids));
    const value = taken.includes(row.name) ? nextName(row.name, taken) : row.name;
    takenBySeries.set(series, [...taken, value]);
    if (value !== row.name) ops.push({ op: "set", id: row.id, path: "/name", value });
  }
  return ops;
}
