// What is selected, with its authored object and its live entity kept up to date.
import { type Entity, ErrorCode, type SceneObject, WorldMirror } from "@livelink/client";
import { batch, computed, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { isSpawned } from "../lib/guids";
import { client } from "./connection";
import { hasCode, reportRead } from "./notices";
import { onScene } from "./scene";

const LIVE_UPDATES_PER_SECOND = 12;
export const SELECTED_MAX = 1000;

/** Everything that is selected, in the order it was picked. */
export const selection = signal<readonly string[]>([]);
export const selectedSet = computed<ReadonlySet<string>>(() => new Set(selection.value));
/** The one picked last, which the gizmo sits on. */
export const selected = computed(() => selection.value.at(-1) ?? null);
export const authored = signal<SceneObject | null>(null);
export const live = signal<Entity | null>(null);

let mirror: WorldMirror | undefined;

/** An additional entity is edited through the object that it came from. */
function ownerOf(guid: string): string {
  return isSpawned(guid) ? guid : guid.replace(/#[\w-]+$/, "");
}

export function select(guid: string | null): void {
  selectMany(guid === null ? [] : [guid]);
}

export function toggleSelected(guid: string): void {
  const id = ownerOf(guid);
  const others = selection.peek().filter((other) => other !== id);
  selectMany(selectedSet.peek().has(id) ? others : [...others, id]);
}

export function selectMany(guids: readonly string[]): void {
  const ids = [...new Set(guids.map(ownerOf))].slice(-SELECTED_MAX);
  const id = ids.at(-1) ?? null;
  if (id === selected.peek()) {
    if (ids.join() !== selection.peek().join()) selection.value = ids;
    return;
  }
  mirror?.close();
  batch(() => {
    selection.value = ids;
    authored.value = null;
    live.value = null;
  });
  if (id === null) return;
  mirror = new WorldMirror(
    client,
    { entities: [id], includeDisabled: true, includePrefab: true, rate: LIVE_UPDATES_PER_SECOND },
    () => {
      live.value = mirror?.entities.get(id) ?? null;
    },
    reportRead,
  );
  void refreshAuthored();
}

export const refreshAuthored = coalesce(async () => {
  const id = selected.peek();
  if (id === null || isSpawned(id)) return;
  try {
    const object = await client.call("scene.get", { id });
    if (selected.peek() === id) authored.value = object;
  } catch (error) {
    if (!hasCode(error, ErrorCode.notFound)) reportRead(error);
    else if (selected.peek() === id) select(null);
  }
});

onScene(({ kind }) => (kind === "opened" ? select(null) : void refreshAuthored()));
