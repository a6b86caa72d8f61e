// The names behind GUIDs, for lists that have only the GUID. A deleted object keeps its last one.
import { type Signal, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { client } from "./connection";
import { live } from "./inspection";
import { reportRead } from "./notices";
import { onScene } from "./scene";

const NAMES_MAX = 5000;
const LEARNT_PER_EDIT_MAX = 200;

const names = new Map<string, Signal<string>>();
const unknown = new Set<string>();

function learn(guid: string, name: string): Signal<string> {
  const known = names.get(guid) ?? signal(name);
  known.value = name;
  names.set(guid, known);
  if (names.size > NAMES_MAX) names.delete(names.keys().next().value as string);
  return known;
}

const ask = coalesce(async () => {
  await Promise.resolve(); // The rest of this render asks too.
  const entities = [...unknown];
  unknown.clear();
  if (entities.length === 0) return;
  const filter = { entities, components: [], includeDisabled: true, includePrefab: true };
  for (const { guid, name } of (await client.call("world.query", filter)).entities) {
    learn(guid, name);
  }
});

/** The GUID itself until the name has come. */
export function objectName(guid: string): string {
  if (!names.has(guid)) {
    unknown.add(guid);
    ask().catch(reportRead);
  }
  return (names.get(guid) ?? learn(guid, guid)).value;
}

live.subscribe((entity) => entity && learn(entity.guid, entity.name));

onScene((event) => {
  if (event.kind !== "edited") {
    for (const guid of names.keys()) unknown.add(guid);
    ask().catch(reportRead);
    return;
  }
  const { created, changed } = event.message.changes;
  for (const { guid, name } of created.slice(0, LEARNT_PER_EDIT_MAX)) learn(guid, name);
  for (const change of changed) {
    if (change.path === "/name" && names.has(change.guid)) learn(change.guid, String(change.new));
  }
});
