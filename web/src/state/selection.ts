// What is selected, with its authored object and its live entity kept up to date.
import { type Entity, ErrorCode, type SceneObject, WorldMirror } from "@livelink/client";
import { batch, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { isSpawned } from "../lib/guids";
import { client } from "./connection";
import { hasCode, reportRead } from "./notices";
import { onScene } from "./scene";

const LIVE_UPDATES_PER_SECOND = 12;

export const selected = signal<string | null>(null);
export const authored = signal<SceneObject | null>(null);
export const live = signal<Entity | null>(null);

let mirror: WorldMirror | undefined;

export function select(guid: string | null): void {
  // An additional entity is edited through the object that it came from.
  const id = guid === null || isSpawned(guid) ? guid : guid.replace(/#[\w-]+$/, "");
  if (id === selected.peek()) return;
  mirror?.close();
  batch(() => {
    selected.value = id;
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
