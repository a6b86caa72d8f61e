// What the tree lists: the hierarchy, or the matches of a search.
import { computed, signal } from "@preact/signals";
import { expanded, type Line, lineCount, lineOf, lines, setExpanded } from "../../state/hierarchy";
import { matches } from "../../state/search";
import { select, selected } from "../../state/selection";

export const ROW_PIXELS = 24;

/** The object whose name is being typed. */
export const renaming = signal<string | null>(null);

export const listedCount = computed(() => matches.value?.rows.length ?? lineCount.value);

export function listed(first: number, count: number): Line[] {
  const rows = matches.value?.rows.slice(first, first + count);
  if (!rows) return lines(first, count);
  return rows.map((row, offset) => ({ parent: row.parent, depth: 0, index: first + offset, row }));
}

export function placeOf(id: string | null): number {
  return matches.value?.rows.findIndex((row) => row.id === id) ?? lineOf(id);
}

/** Acts on a key pressed in the tree. Returns whether it is one of the tree's. */
export function navigate(key: string): boolean {
  const place = placeOf(selected.value);
  const row = place < 0 ? undefined : listed(place, 1)[0]?.row;
  const open = row !== undefined && row.children > 0 && expanded.value.has(row.id);
  const step = (by: number): void => {
    const next = listed(Math.max(0, place + by), 1)[0]?.row;
    if (next) select(next.id);
  };
  switch (key) {
    case "ArrowDown":
      step(1);
      return true;
    case "ArrowUp":
      step(-1);
      return true;
    case "ArrowRight":
      if (open) step(1);
      else if (row) setExpanded(row.id, true);
      return true;
    case "ArrowLeft":
      if (open) setExpanded(row.id, false);
      else if (row?.parent) select(row.parent);
      return true;
    case "F2":
    case "Enter":
      renaming.value = row?.id ?? null;
      return true;
    default:
      return false;
  }
}
