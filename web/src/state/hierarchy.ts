// The tree of objects, of which only the pages in view, or holding an open branch, are kept.
import type { Operation, Row } from "@livelink/client";
import { computed, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { AFTER_ROOTS, type BranchKey, branchesOf, fetchRows, SPAWNED } from "./branches";
import { client } from "./connection";
import { reportRead } from "./notices";
import { playState } from "./play";
import { openPrefab } from "./prefabs";
import { liveEdits, onScene, problems } from "./scene";

const PAGE_ROWS = 100;
/** Spawning is not announced, so the page asks. */
const SPAWNED_POLL_MS = { playing: 500, otherwise: 3000 };

interface Branch {
  total: number;
  pages: Map<number, Row[]>;
}

/** Siblings that are listed one after another, with no open branch between them. */
interface Run {
  branch: BranchKey;
  depth: number;
  from: number;
  count: number;
}

/** A line of the list; `row` is missing until its page arrives. */
export interface Line {
  branch: BranchKey;
  depth: number;
  index: number;
  row: Row | undefined;
}

const branches = signal<ReadonlyMap<BranchKey, Branch>>(new Map());
export const expanded = signal<ReadonlySet<string>>(new Set());

let view = { first: 0, count: 0 };
let stale: "all" | "spawned" | null = "all";
/** Pages that `reveal` found its object in; they are kept until the next one. */
let revealed: [BranchKey, number][] = [];

const pageOf = (index: number): number => Math.floor(index / PAGE_ROWS);
const openBranches = (row: Row): string[] => (expanded.value.has(row.id) ? branchesOf(row) : []);

const runs = computed(() => {
  const found: Run[] = [];
  // Pages are fetched at slightly different times, so for a moment they may disagree.
  const seen = new Set<BranchKey>();
  const visit = (branch: BranchKey, depth: number): void => {
    const loaded = branches.value.get(branch);
    if (!loaded || seen.has(branch)) return;
    seen.add(branch);
    let from = 0;
    for (const [page, rows] of [...loaded.pages].sort(([a], [b]) => a - b)) {
      rows.forEach((row, offset) => {
        const below = openBranches(row);
        if (below.length === 0) return;
        const end = page * PAGE_ROWS + offset + 1;
        found.push({ branch, depth, from, count: end - from });
        from = end;
        for (const key of below) visit(key, depth + 1);
      });
    }
    found.push({ branch, depth, from, count: Math.max(0, loaded.total - from) });
  };
  visit(null, 0);
  visit(AFTER_ROOTS, 0);
  return found;
});

export const lineCount = computed(() => runs.value.reduce((sum, run) => sum + run.count, 0));

export function rowAt(branch: BranchKey, index: number): Row | undefined {
  return branches.value.get(branch)?.pages.get(pageOf(index))?.[index % PAGE_ROWS];
}

export function siblingCount(branch: BranchKey): number {
  return branches.value.get(branch)?.total ?? 0;
}

export function lines(first: number, count: number): Line[] {
  const found: Line[] = [];
  let skip = first;
  for (const { branch, depth, from, count: length } of runs.value) {
    for (let offset = skip; offset < length && found.length < count; offset++) {
      found.push({ branch, depth, index: from + offset, row: rowAt(branch, from + offset) });
    }
    skip = Math.max(0, skip - length);
  }
  return found;
}

/** The rows of these lines, in view or not. */
export async function fetchLines(first: number, count: number): Promise<Row[]> {
  const pages = new Map<string, Promise<{ objects: Row[] }>>();
  const rows = lines(first, count).map(async ({ branch, index, row }) => {
    if (row) return row;
    const key = JSON.stringify([branch, pageOf(index)]);
    if (!pages.has(key)) pages.set(key, fetchRows(branch, pageOf(index) * PAGE_ROWS, PAGE_ROWS));
    return (await pages.get(key))?.objects[index % PAGE_ROWS];
  });
  return (await Promise.all(rows)).filter((row) => row !== undefined);
}

/** The number of the line that shows `id`, or -1 if it is not loaded. */
export function lineOf(id: string | null): number {
  let line = 0;
  for (const { branch, from, count } of runs.value) {
    for (const [page, rows] of branches.value.get(branch)?.pages ?? []) {
      const offset = rows.findIndex((row) => row.id === id);
      const index = page * PAGE_ROWS + offset;
      if (offset >= 0 && index >= from && index < from + count) return line + index - from;
    }
    line += count;
  }
  return -1;
}

function neededPages(): Map<BranchKey, Set<number>> {
  const needed = new Map<BranchKey, Set<number>>();
  const need = (branch: BranchKey, page: number): void => {
    needed.set(branch, (needed.get(branch) ?? new Set<number>()).add(page));
  };
  need(null, 0);
  need(AFTER_ROOTS, 0);
  for (const [branch, page] of revealed) need(branch, page);
  for (const line of lines(view.first, view.count)) need(line.branch, pageOf(line.index));
  for (const { branch, from, count } of runs.value) {
    const last = rowAt(branch, from + count - 1);
    for (const below of last ? openBranches(last) : []) {
      need(branch, pageOf(from + count - 1));
      need(below, 0);
    }
  }
  return needed;
}

/** Fetches what is needed and missing, and lets go of the rest. Returns whether it fetched. */
async function fetchNeeded(): Promise<boolean> {
  const kept = new Map(stale === "all" ? [] : branches.value);
  if (stale === "spawned") for (const key of [AFTER_ROOTS, SPAWNED]) kept.delete(key);
  stale = null;
  const next = new Map<BranchKey, Branch>();
  const fetches: Promise<void>[] = [];
  for (const [key, pages] of neededPages()) {
    const branch: Branch = { total: kept.get(key)?.total ?? 0, pages: new Map() };
    next.set(key, branch);
    const fetchInto = async (page: number): Promise<void> => {
      const { objects, total } = await fetchRows(key, page * PAGE_ROWS, PAGE_ROWS);
      branch.pages.set(page, objects);
      branch.total = total;
    };
    for (const page of pages) {
      const rows = kept.get(key)?.pages.get(page);
      if (rows) branch.pages.set(page, rows);
      else fetches.push(fetchInto(page));
    }
  }
  if (fetches.length === 0) return false;
  await Promise.all(fetches);
  branches.value = next;
  return true;
}

const load = coalesce(async () => {
  try {
    while (await fetchNeeded());
  } catch (error) {
    reportRead(error);
  }
});

export function showLines(first: number, count: number): void {
  view = { first, count };
  void load();
}

export function setExpanded(id: string, open: boolean): void {
  const next = new Set(expanded.value);
  if (open) next.add(id);
  else next.delete(id);
  expanded.value = next;
  void load();
}

/** Opens the branches above an object, and loads its line. */
export async function reveal(id: string): Promise<void> {
  const [row] = (await client.call("scene.locate", { ids: [id] })).objects;
  if (!row) return;
  revealed = row.indexes.map((index, level) => [row.ancestors[level - 1] ?? null, pageOf(index)]);
  expanded.value = new Set([...expanded.value, ...row.ancestors]);
  await load();
}

/** Whether names, order or components may be different after these operations. */
export function changesRows(ops: Operation[]): boolean {
  return ops.some((op) => !("path" in op) || !/^\/components\/[^/]+\//.test(op.path ?? ""));
}

function reload(what: "all" | "spawned"): void {
  if (stale !== "all") stale = what;
  void load();
}

function pollSpawned(): void {
  if (!document.hidden) reload("spawned");
  setTimeout(
    pollSpawned,
    SPAWNED_POLL_MS[playState.peek() === "playing" ? "playing" : "otherwise"],
  );
}

const SETTLE_MS = 250;
let settling: ReturnType<typeof setTimeout> | undefined;

onScene((event) => {
  if (event.kind === "opened") expanded.value = new Set();
  clearTimeout(settling);
  if (event.kind !== "edited" || changesRows(event.ops)) reload("all");
  // A value may add an override or an entity. A drag sends many, so wait for the last.
  else settling = setTimeout(() => reload("all"), SETTLE_MS);
});
problems.subscribe(() => reload("all"));
openPrefab.subscribe((root) => {
  revealed = [];
  if (root !== null) expanded.value = new Set([...expanded.peek(), root]);
  reload("all");
});
for (const cause of [playState, liveEdits]) cause.subscribe(() => reload("spawned"));
pollSpawned();
