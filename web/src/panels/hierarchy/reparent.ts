// Dragging rows: onto one to become its child, or to its edge to become its sibling.
import type { Row } from "@livelink/client";
import { signal } from "@preact/signals";
import { type Line, rowAt, setExpanded } from "../../state/hierarchy";
import { moveObject } from "../../state/objects";
import { matches } from "../../state/search";

export type Zone = "before" | "inside" | "after";

export const dragged = signal<string | null>(null);

export function zoneOf(event: DragEvent, open: boolean): Zone {
  const { top, height } = (event.currentTarget as HTMLElement).getBoundingClientRect();
  const share = (event.clientY - top) / height;
  if (matches.value !== null) return "inside";
  return share < 0.25 ? "before" : share > 0.75 && !open ? "after" : "inside";
}

export function dropOn(line: Line, row: Row, zone: Zone): void {
  const id = takeDragged();
  if (id === null || id === row.id) return;
  if (zone === "inside") {
    moveObject(id, row.id);
    setExpanded(row.id, true);
    return;
  }
  const before = zone === "before" ? row.id : rowAt(line.parent, line.index + 1)?.id;
  if (before !== id) moveObject(id, line.parent, before);
}

export function dropAtRoot(event: DragEvent): void {
  event.preventDefault();
  const id = takeDragged();
  if (id !== null) moveObject(id, null);
}

/** A row that was scrolled out of the page never hears that its drag has ended. */
function takeDragged(): string | null {
  const id = dragged.value;
  dragged.value = null;
  return id;
}
