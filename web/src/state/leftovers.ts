// The values that the game had changed when play stopped, on offer to be kept.
import { ErrorCode, type Json, type Operation } from "@livelink/client";
import { signal } from "@preact/signals";
import { segmentsOf, valueAt } from "../lib/json-path";
import { pointer } from "../lib/text";
import { author, client } from "./connection";
import { hasCode, reportRead } from "./notices";
import { playState } from "./play";
import { onScene, types } from "./scene";

/** Stop waits for the search, so it is kept short. */
const OBJECTS_MAX = 200;
const PAGES_MAX = 10;
const PAGE_ENTITIES = 20_000;

export interface Leftover {
  id: string;
  name: string;
  path: string;
  authored: Json | undefined;
  runtime: Json | undefined;
  op: Operation;
}

export const leftovers = signal<{ values: Leftover[]; complete: boolean } | null>(null);

async function findChanged(first: readonly string[]): Promise<[string[], boolean]> {
  const mine = await client.call("world.differences", { entities: [...first] });
  const guids = new Set(mine.changed.map(({ guid }) => guid));
  let cursor: string | undefined;
  for (let page = 0; page < PAGES_MAX && guids.size <= OBJECTS_MAX; page++) {
    const found = await client.call("world.differences", { cursor, limit: PAGE_ENTITIES });
    for (const { guid } of found.changed) guids.add(guid);
    if (found.cursor === null) return [[...guids].slice(0, OBJECTS_MAX), guids.size <= OBJECTS_MAX];
    cursor = String(found.cursor);
  }
  return [[...guids].slice(0, OBJECTS_MAX), false];
}

function defaultAt(path: string): Json | undefined {
  const [, key = "", field = "", ...rest] = segmentsOf(path);
  const type = types.peek().get(key.split("#")[0] ?? "");
  return valueAt(type?.fields[field]?.default, pointer(...rest));
}

/** A dry run of keeping tells which live values the scene has a place for. */
async function leftoversOf(entity: string): Promise<Leftover[]> {
  try {
    const { ops } = await client.call("scene.keep", { entity, dryRun: true });
    const id = ops.flatMap((op) => ("id" in op && op.id) || [])[0];
    if (id === undefined) return [];
    const object = await client.call("scene.get", { id });
    return ops.map((op) => {
      const path = ("path" in op && op.path) || (op.op === "move" ? "/parent" : "");
      const runtime = op.op === "set" ? op.value : op.op === "move" ? op.parent : undefined;
      const authored = valueAt(object, path) ?? defaultAt(path);
      return { id, name: object.name ?? id, path, authored, runtime, op };
    });
  } catch (error) {
    // The scene would refuse these values, so there is nothing to offer.
    if (hasCode(error, ErrorCode.invalidParams) || hasCode(error, ErrorCode.notFound)) return [];
    throw error;
  }
}

/** Stops play. The objects in `first` are looked at even if there are too many for all. */
export async function stopAndOffer(first: readonly string[]): Promise<void> {
  let offer: typeof leftovers.value = null;
  await client.call("play.pause", {});
  try {
    const [guids, complete] = await findChanged(first);
    const values = (await Promise.all(guids.map(leftoversOf))).flat();
    if (values.length > 0) offer = { values, complete };
  } catch (error) {
    reportRead(error);
  }
  await client.call("play.stop", {});
  leftovers.value = offer;
}

export async function keep(values: Leftover[]): Promise<void> {
  const ops = values.map(({ op }) => op);
  await client.call("scene.edit", { ops, author, label: "Keep values from play" });
  leftovers.value = null;
}

playState.subscribe((state) => {
  if (state !== "stopped") leftovers.value = null;
});
onScene(({ kind }) => {
  if (kind === "opened") leftovers.value = null;
});
