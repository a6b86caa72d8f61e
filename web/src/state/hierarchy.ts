// The tree of objects, of which only the pages in view, or holding an open branch, are kept.
import { ErrorCode, type Operation, type Row } from "@livelink/client";
import { computed, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { client } from "./connection";
import { hasCode, reportRead } from "./notices";
import { onScene, problems } from "./scene";

const PAGE_ROWS = 100;
const REVEAL_PAGES_MAX = 50;
const REVEAL_DEPTH_MAX = 256;

type Parent = string | null;

interface Branch {
  total: number;
  pages: Map<number, Row[]>;
}

/** Siblings that are listed one after another, with no open branch between them. */
interface Run {
  parent: Parent;
  depth: number;
  from: number;
  count: number;
}

/** A line of the list; `row` is missing until its page arrives. */
export interface Line {
  parent: Parent;
  depth: number;
  index: number;
  row: Row | undefined;
}

const branches = signal<ReadonlyMap<Parent, Branch>>(new Map());
export const expanded = signal<ReadonlySet<string>>(new Set());

let view = { first: 0, count: 0 };
let stale = true;
/** Pages that `reveal` found its object in; they are kept until the next one. */
let revealed: [Parent, number][] = [];

const runs = computed(() => {
  const found: Run[] = [];
  // Pages are fetched at slightly different times, so for a moment they may disagree.
  const seen = new Set<Parent>();
  const visit = (parent: Parent, depth: number): void => {
    const branch = branches.value.get(parent);
    if (!branch || seen.has(parent)) return;
    seen.add(parent);
    let from = 0;
    for (const [page, rows] of [...branch.pages].sort(([a], [b]) => a - b)) {
      rows.forEach((row, offset) => {
        if (row.children === 0 || !expanded.value.has(row.id)) return;
        const end = page * PAGE_ROWS + offset + 1;
        found.push({ parent, depth, from, count: end - from });
        from = end;
        visit(row.id, depth + 1);
      });
    }
    found.push({ parent, depth, from, count: Math.max(0, branch.total - from) });
  };
  visit(null, 0);
  return found;
});

export const lineCount = computed(() => runs.value.reduce((sum, run) => sum + run.count, 0));

export function rowAt(parent: Parent, index: number): Row | undefined {
  return branches.value.get(parent)?.pages.get(Math.floor(index / PAGE_ROWS))?.[index % PAGE_ROWS];
}

export function lines(first: number, count: number): Line[] {
  const found: Line[] = [];
  let skip = first;
  for (const { parent, depth, from, count: length } of runs.value) {
    for (let offset = skip; offset < length && found.length < count; offset++) {
      found.push({ parent, depth, index: from + offset, row: rowAt(parent, from + offset) });
    }
    skip = Math.max(0, skip - length);
  }
  return found;
}

/** The number of the line that shows `id`, or -1 if it is not loaded. */
export function lineOf(id: string | null): number {
  let line = 0;
  for (const { parent, from, count } of runs.value) {
    for (const [page, rows] of branches.value.get(parent)?.pages ?? []) {
      const offset = rows.findIndex((row) => row.id === id);
      const index = page * PAGE_ROWS + offset;
      if (offset >= 0 && index >= from && index < from + count) return line + index - from;
    }
    line += count;
  }
  return -1;
}

function neededPages(): Map<Parent, Set<number>> {
  const needed = new Map<Parent, Set<number>>();
  const need = (parent: Parent, page: number): void => {
    needed.set(parent, (needed.get(parent) ?? new Set<number>()).add(page));
  };
  need(null, 0);
  for (const [parent, page] of revealed) need(parent, page);
  for (const line of lines(view.first, view.count)) {
    need(line.parent, Math.floor(line.index / PAGE_ROWS));
  }
  for (const { parent, from, count } of runs.value) {
    const last = rowAt(parent, from + count - 1);
    if (!last || last.children === 0 || !expanded.value.has(last.id)) continue;
    need(parent, Math.floor((from + count - 1) / PAGE_ROWS));
    need(last.id, 0);
  }
  return needed;
}

async function fetchPage(parent: Parent, page: number): Promise<{ objects: Row[]; total: number }> {
  try {
    return await client.call("scene.list", { parent, offset: page * PAGE_ROWS, limit: PAGE_ROWS });
  } catch (error) {
    if (hasCode(error, ErrorCode.notFound)) return { objects: [], total: 0 };
    throw error;
  }
}

/** Fetches what is needed and missing, and lets go of the rest. Returns whether it fetched. */
async function fetchNeeded(): Promise<boolean> {
  const kept = stale ? undefined : branches.value;
  stale = false;
  const next = new Map<Parent, Branch>();
  const fetches: Promise<void>[] = [];
  for (const [parent, pages] of neededPages()) {
    const branch: Branch = { total: kept?.get(parent)?.total ?? 0, pages: new Map() };
    next.set(parent, branch);
    const fetchInto = async (page: number): Promise<void> => {
      const { objects, total } = await fetchPage(parent, page);
      branch.pages.set(page, objects);
      branch.total = total;
    };
    for (const page of pages) {
      const rows = kept?.get(parent)?.pages.get(page);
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

async function findPage(parent: Parent, id: string): Promise<number | undefined> {
  const holds = (rows: Row[]): boolean => rows.some((row) => row.id === id);
  for (const [page, rows] of branches.peek().get(parent)?.pages ?? []) if (holds(rows)) return page;
  const first = await fetchPage(parent, 0);
  if (holds(first.objects)) return 0;
  // From the end, where new objects go.
  const last = Math.ceil(first.total / PAGE_ROWS) - 1;
  for (let page = last; page > Math.max(0, last - REVEAL_PAGES_MAX); page--) {
    if (holds((await fetchPage(parent, page)).objects)) return page;
  }
  return undefined;
}

/** Opens the branches above an object and loads its line, if a bounded search finds it. */
export async function reveal(id: string): Promise<void> {
  const pages: [Parent, number][] = [];
  const ancestors: string[] = [];
  for (let child: Parent = id; child !== null && ancestors.length < REVEAL_DEPTH_MAX; ) {
    const parent: Parent = (await client.call("scene.get", { id: child })).parent ?? null;
    const page = await findPage(parent, child);
    if (page !== undefined) pages.push([parent, page]);
    if (parent !== null) ancestors.push(parent);
    child = parent;
  }
  revealed = pages;
  expanded.value = new Set([...expanded.value, ...ancestors]);
  await load();
}

/** Whether rows may look different after these operations. A field's value never shows in one. */
export function changesRows(ops: Operation[]): boolean {
  return ops.some((op) => !("path" in op) || !/^\/components\/[^/]+\//.test(op.path ?? ""));
}

function reload(): void {
  stale = true;
  void load();
}

onScene((event) => {
  if (event.kind === "opened") expanded.value = new Set();
  if (event.kind !== "edited" || changesRows(event.ops)) reload();
});
problems.subscribe(reload);
