// The selection's objects as authored, and the last one's entities as they are now.
import {
  type Difference,
  type Entity,
  ErrorCode,
  type Explanation,
  WorldMirror,
} from "@livelink/client";
import { batch, computed, effect, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { isSpawned } from "../lib/guids";
import { client } from "./connection";
import type { Counterpart, Inspected } from "./methods";
import { hasCode, reportRead } from "./notices";
import { onScene } from "./scene";
import { selected, selection, selectMany } from "./selection";

const LIVE_UPDATES_PER_SECOND = 12;
export const ENTITIES_SHOWN_MAX = 32;

/** It lags the selection by a round trip, so that the panel never blinks empty between two. */
export const inspected = signal<readonly Inspected[]>([]);
export const counterparts = signal<readonly Counterpart[]>([]);
export const explanation = signal<Explanation | null>(null);
/** By GUID. */
export const liveEntities = signal<ReadonlyMap<string, Entity>>(new Map());
export const live = computed(() => liveEntities.value.get(selected.value ?? "") ?? null);
/** The last one's authored object. */
export const authored = computed(
  () => inspected.value.find(({ object }) => object.id === selected.value)?.object ?? null,
);
/** Where the game has changed those entities. */
export const differences = signal<readonly Difference[]>([]);
/** Those of them that the game has destroyed. */
export const destroyed = signal<readonly string[]>([]);

async function explain(id: string | null): Promise<Explanation | null> {
  try {
    return id === null ? null : await client.call("scene.explain", { id });
  } catch (error) {
    if (hasCode(error, ErrorCode.notFound)) return null;
    throw error;
  }
}

export const refreshInspected = coalesce(async () => {
  const asked = selection.peek();
  const ids = asked.filter((id) => !isSpawned(id));
  try {
    const [result, explained] = await Promise.all([
      ids.length > 0 ? client.call("scene.inspect", { ids }) : undefined,
      explain(selected.peek()),
    ]);
    if (selection.peek() !== asked) return;
    const objects = result?.objects ?? [];
    const found = new Set(objects.map(({ object }) => object.id));
    batch(() => {
      inspected.value = objects;
      explanation.value = explained;
      if (result) counterparts.value = result.counterparts;
      if (found.size < ids.length) selectMany(asked.filter((id) => isSpawned(id) || found.has(id)));
    });
    void refreshDifferences();
  } catch (error) {
    reportRead(error);
  }
});

/** As one string, so that the subscription lasts for as long as the same entities are wanted. */
const followed = computed(() => {
  const id = selected.value;
  const others =
    explanation.value?.id === id ? explanation.value.entities.slice(1, ENTITIES_SHOWN_MAX) : [];
  return JSON.stringify(id === null ? [] : [id, ...others]);
});

const refreshDifferences = coalesce(async () => {
  const entities = (JSON.parse(followed.peek()) as string[]).filter((guid) => !isSpawned(guid));
  try {
    const found = entities.length > 0 ? await client.call("world.differences", { entities }) : null;
    const { changed = [], destroyed: gone = [] } = found ?? {};
    if (changed.length > 0 || differences.peek().length > 0) differences.value = changed;
    if (gone.join() !== destroyed.peek().join()) destroyed.value = gone;
  } catch (error) {
    reportRead(error);
  }
});

effect(() => {
  const entities: string[] = JSON.parse(followed.value);
  if (entities.length === 0) return;
  const mirror: WorldMirror = new WorldMirror(
    client,
    { entities, includeDisabled: true, includePrefab: true, rate: LIVE_UPDATES_PER_SECOND },
    (changed) => {
      // It starts empty, and what was seen before stands until the first state comes.
      if (changed.length === 0) return;
      liveEntities.value = new Map(mirror.entities);
      void refreshDifferences();
    },
    reportRead,
  );
  return () => mirror.close();
});

selection.subscribe((ids) => {
  // What an earlier visit saw of an entity may be long out of date.
  if (!liveEntities.peek().has(ids.at(-1) ?? "")) liveEntities.value = new Map();
  if (ids.length === 0) inspected.value = [];
  void refreshInspected();
});
onScene(() => void refreshInspected());
