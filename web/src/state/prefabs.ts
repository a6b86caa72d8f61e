// The prefab that the selection follows, or is in.
import { ErrorCode, type Row } from "@livelink/client";
import { batch, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { prefabFileOf } from "../lib/guids";
import { client } from "./connection";
import { changesRows } from "./hierarchy";
import { hasCode, reportRead } from "./notices";
import { onScene } from "./scene";
import { select, selected } from "./selection";

const CHILDREN_MAX = 100;

/** The object in a prefab that the selection follows. */
export const source = signal<string | null>(null);
/** The selection's children, while it is in a prefab. */
export const prefabChildren = signal<Row[]>([]);
/** What was selected before going into a prefab. */
export const cameFrom = signal<string | null>(null);

const inPrefab = (guid: string | null): boolean =>
  guid !== null && prefabFileOf(guid) !== undefined;

export function editPrefab(guid: string): void {
  if (!inPrefab(selected.peek())) cameFrom.value = selected.peek();
  select(guid);
}

const refresh = coalesce(async () => {
  const id = selected.peek();
  if (id === null) return;
  try {
    const [explained, listed] = await Promise.all([
      client.call("scene.explain", { id }),
      inPrefab(id) ? client.call("scene.list", { parent: id, limit: CHILDREN_MAX }) : undefined,
    ]);
    if (selected.peek() !== id) return;
    batch(() => {
      // The game can also copy an object of the scene itself.
      source.value = inPrefab(explained.source) ? explained.source : null;
      prefabChildren.value = listed?.objects ?? [];
    });
  } catch (error) {
    if (!hasCode(error, ErrorCode.notFound)) reportRead(error);
  }
});

selected.subscribe((id) => {
  source.value = null;
  prefabChildren.value = [];
  if (!inPrefab(id)) cameFrom.value = null;
  void refresh();
});
onScene((event) => {
  if (event.kind !== "edited" || changesRows(event.ops)) void refresh();
});
