// What the tree lists, which is the hierarchy or the matches of a search, and picking from it.
import type { Row } from "@livelink/client";
import { computed, signal } from "@preact/signals";
import { isSpawned } from "../../lib/guids";
import { branchesOf, SPAWNED } from "../../state/branches";
import {
  expanded,
  fetchLines,
  type Line,
  lineCount,
  lineOf,
  lines,
  setExpanded,
} from "../../state/hierarchy";
import { notify, reportRead } from "../../state/notices";
import { matches } from "../../state/search";
import {
  ownerOf,
  pickedPart,
  SELECTED_MAX,
  select,
  selected,
  selection,
  selectMany,
  toggleSelected,
} from "../../state/selection";

export const ROW_PIXELS = 24;

/** The object whose name is being typed. */
export const renaming = signal<string | null>(null);
/** The heading of the spawned entities cannot be selected, but the keys can rest on it. */
const onHeading = signal(false);
/** The row that the keys start from. */
export const current = computed(() =>
  onHeading.value ? SPAWNED : (pickedPart.value ?? selected.value),
);

export const listedCount = computed(() => matches.value?.rows.length ?? lineCount.value);

/** Where a range starts, and where it was last seen: its page may be gone by the time it is used. */
let anchor: { id: string; place: number } | null = null;
let lastPlace = -1;

selection.subscribe((ids) => {
  if (ids.length > 0) onHeading.value = false;
  if (anchor && !ids.includes(ownerOf(anchor.id))) anchor = null;
});

export function isObject({ id }: Row): boolean {
  return !isSpawned(id) && ownerOf(id) === id;
}

export function listed(first: number, count: number): Line[] {
  const rows = matches.value?.rows.slice(first, first + count);
  if (!rows) return lines(first, count);
  return rows.map((row, offset) => ({ branch: row.parent, depth: 0, index: first + offset, row }));
}

export function placeOf(id: string | null): number {
  return matches.value?.rows.findIndex((row) => row.id === id) ?? lineOf(id);
}

async function rowsAt(first: number, count: number): Promise<Row[]> {
  return matches.value?.rows.slice(first, first + count) ?? fetchLines(first, count);
}

async function selectRange(from: number, to: number): Promise<void> {
  const count = Math.min(Math.abs(to - from) + 1, SELECTED_MAX);
  if (count <= Math.abs(to - from)) {
    notify("warning", `Only ${SELECTED_MAX.toLocaleString("en")} objects can be selected at once`);
  }
  const rows = await rowsAt(to < from ? from - count + 1 : from, count);
  const ids = rows.map(({ id }) => id).filter((id) => id !== SPAWNED && ownerOf(id) === id);
  selectMany(to < from ? ids.reverse() : ids);
}

/** As a click on the row, with those keys held. */
export function pick(id: string, place: number, held: { range?: boolean; toggle?: boolean }): void {
  const start = anchor ?? { id: selected.peek() ?? id, place: -1 };
  const from = [placeOf(start.id), start.place].find((each) => each >= 0);
  lastPlace = place;
  if (held.range && from !== undefined) {
    anchor = { id: start.id, place: from };
    selectRange(from, place).catch(reportRead);
    return;
  }
  if (id === SPAWNED) select(null);
  else if (held.toggle) toggleSelected(id);
  else select(id);
  onHeading.value = id === SPAWNED;
  anchor = { id, place };
}

export function selectAll(): void {
  if (listedCount.peek() > 0) selectRange(0, listedCount.peek() - 1).catch(reportRead);
}

async function goTo(wanted: number, range: boolean): Promise<void> {
  const place = Math.max(0, Math.min(listedCount.peek() - 1, wanted));
  const row = listed(place, 1)[0]?.row ?? (await rowsAt(place, 1))[0];
  if (row) pick(row.id, place, { range });
}

/** Acts on a key pressed in the tree. Returns whether it is one of the tree's. */
export function navigate({ key, shiftKey }: KeyboardEvent, pageRows: number): boolean {
  const found = placeOf(current.value);
  const place = found < 0 && current.value !== null ? lastPlace : found;
  const row = found < 0 ? undefined : listed(found, 1)[0]?.row;
  const closable = row !== undefined && !matches.value && branchesOf(row).length > 0;
  const open = closable && expanded.value.has(row.id);
  const target = {
    ArrowDown: place + 1,
    ArrowUp: place - 1,
    ArrowRight: open ? place + 1 : undefined,
    PageDown: place + pageRows,
    PageUp: place - pageRows,
    Home: 0,
    End: listedCount.value,
  }[key];

  if (target !== undefined) goTo(target, shiftKey).catch(reportRead);
  else if (key === "ArrowRight" || key === "ArrowLeft") {
    if (closable && open === (key === "ArrowLeft")) setExpanded(row.id, !open);
    else if (key === "ArrowLeft" && row?.parent) pick(row.parent, placeOf(row.parent), {});
  } else if (key === "Enter") renaming.value = row && isObject(row) ? row.id : null;
  else return false;
  return true;
}
