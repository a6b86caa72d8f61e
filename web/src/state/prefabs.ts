// The prefab that is open for editing, which the hierarchy shows in place of the scene.
import type { Operation } from "@livelink/client";
import { batch, signal } from "@preact/signals";
import { prefabFileOf } from "../lib/guids";
import { spellPath } from "../lib/json-path";
import { client } from "./connection";
import { attempt, reportRead } from "./notices";
import { onScene, transact } from "./scene";
import { selected, selection, selectMany } from "./selection";

/** Its root. */
export const openPrefab = signal<string | null>(null);

/** What was selected in the scene before. */
let cameFrom: readonly string[] = [];

export function editPrefab(guid: string): void {
  if (openPrefab.peek() === null) cameFrom = selection.peek();
  selectMany([guid]);
}

export function closePrefab(): void {
  batch(() => {
    openPrefab.value = null;
    selectMany(cameFrom);
  });
  cameFrom = [];
}

/** Gives an override up, or makes it the prefab's. Without a path, all of them. */
export function settleOverride(
  op: "revert" | "apply",
  ids: readonly string[],
  path?: string,
): void {
  const ops: Operation[] = ids.map((id) => ({ op, id, path }));
  const what = path === undefined ? "overrides" : spellPath(path);
  attempt(`${op} it`, transact(ops, { label: `${op === "revert" ? "Revert" : "Apply"} ${what}` }));
}

async function followSelection(): Promise<void> {
  const id = selected.peek();
  if (id === null) return;
  const file = prefabFileOf(id);
  if (file === undefined) openPrefab.value = null;
  if (file === prefabFileOf(openPrefab.peek() ?? "")) return;
  const [row] = (await client.call("scene.locate", { ids: [id] })).objects;
  if (row && selected.peek() === id) openPrefab.value = row.ancestors[0] ?? id;
}

selected.subscribe(() => void followSelection().catch(reportRead));
onScene(({ kind }) => {
  if (kind === "opened") openPrefab.value = null;
  if (kind === "connected") followSelection().catch(reportRead);
});
