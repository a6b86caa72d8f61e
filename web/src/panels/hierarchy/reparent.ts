// Dropping rows, or a prefab: onto a row to become its child, or on its edge to become its sibling.
import type { Row } from "@livelink/client";
import { type Line, rowAt, setExpanded } from "../../state/hierarchy";
import { moveObjects, placePrefab } from "../../state/objects";
import { openPrefab } from "../../state/prefabs";
import { matches } from "../../state/search";
import { carriesAsset, droppedAsset } from "../../ui/asset-drag";
import { carriesObjects, droppedObjects } from "../../ui/object-drag";

export type Zone = "before" | "inside" | "after";

export function canDrop(event: DragEvent): boolean {
  return carriesObjects(event) || carriesAsset(event);
}

export function zoneOf(event: DragEvent, open: boolean): Zone {
  const { top, height } = (event.currentTarget as HTMLElement).getBoundingClientRect();
  const share = (event.clientY - top) / height;
  if (matches.value !== null) return "inside";
  return share < 0.25 ? "before" : share > 0.75 && !open ? "after" : "inside";
}

function drop(event: DragEvent, parent: string | null, before?: string): void {
  const asset = droppedAsset(event);
  const ids = droppedObjects(event);
  if (asset) placePrefab(asset.path, { parent: parent ?? undefined, before });
  else if (ids.length > 0) moveObjects(ids, parent, before);
}

export function dropOn(event: DragEvent, line: Line, row: Row, zone: Zone): void {
  const moved = droppedObjects(event);
  if (zone === "inside") {
    if (moved.includes(row.id)) return;
    drop(event, row.id);
    setExpanded(row.id, true);
    return;
  }
  let next = zone === "before" ? line.index : line.index + 1;
  while (moved.includes(rowAt(line.branch, next)?.id ?? "")) next++;
  drop(event, row.parent, rowAt(line.branch, next)?.id);
}

export function dropAtRoot(event: DragEvent): void {
  event.preventDefault();
  drop(event, openPrefab.peek());
}
