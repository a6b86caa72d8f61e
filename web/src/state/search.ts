// Finding objects by name, id or component, a page at a time as the list is scrolled.
import type { Cursor, Row } from "@livelink/client";
import { signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { fitLabel } from "../lib/text";
import { entityRow, SPAWNED } from "./branches";
import { client } from "./connection";
import { changesRows } from "./hierarchy";
import { reportRead } from "./notices";
import { openPrefab } from "./prefabs";
import { onScene } from "./scene";

const PAGE_ROWS = 200;
export const MATCHES_MAX = 10_000;
const SPAWNED_MATCHES_MAX = 200;

export interface Matches {
  query: string;
  rows: Row[];
  /** Where the rest start; null if these are all. */
  cursor: Cursor | null;
}

export const query = signal("");
/** Null while there is no search. */
export const matches = signal<Matches | null>(null);

let wantedRows = PAGE_ROWS;
let stale = false;

/** `t:Light lamp` is what has a Light, and is named like lamp. */
function parse(typed: string): { text: string; component: string | undefined } {
  const [whole = "", component] = /(?:^|\s)t:(\S*)/i.exec(typed) ?? [];
  return { text: fitLabel(typed.replace(whole, "").trim()), component: component || undefined };
}

/** Adds to `found` until it has `limit` rows, giving up once `wanted` says no. */
async function findMore(
  found: Matches,
  limit: number,
  within: string | null,
  wanted: () => boolean,
): Promise<Matches> {
  const rows = [...found.rows];
  let { cursor } = found;
  do {
    const params = {
      ...parse(found.query),
      orComponent: true,
      within,
      cursor: cursor ?? undefined,
      limit: Math.min(PAGE_ROWS, limit - rows.length),
    };
    const page = await client.call("scene.search", params);
    rows.push(...page.objects);
    cursor = page.cursor;
  } while (cursor !== null && rows.length < limit && wanted());
  return { query: found.query, rows, cursor };
}

/** The first matches `within` an object; by default in the scene, or in the prefab that is open. */
export async function findObjects(
  text: string,
  limit: number,
  within = openPrefab.peek(),
): Promise<Row[]> {
  const start = { query: text, rows: [], cursor: null };
  return (await findMore(start, limit, within, () => true)).rows;
}

async function findSpawned(typed: string): Promise<Row[]> {
  const { text, component } = parse(typed);
  if (component !== undefined || openPrefab.peek() !== null) return [];
  const { entities } = await client.call("world.spawned", { text, limit: SPAWNED_MATCHES_MAX });
  return entities.map(({ guid, name }) => entityRow(guid, name, SPAWNED));
}

async function runSearch(): Promise<void> {
  const text = query.peek().trim();
  const current = (): boolean => query.peek().trim() === text;
  const kept = !stale && matches.peek()?.query === text ? matches.peek() : null;
  stale = false;
  if (text === "") matches.value = null;
  if (text === "" || (kept && (kept.cursor === null || kept.rows.length >= wantedRows))) return;
  const start = kept ?? { query: text, rows: [], cursor: null };
  const found = await findMore(start, wantedRows, openPrefab.peek(), current);
  if (found.cursor === null) found.rows.push(...(await findSpawned(text)));
  if (current()) matches.value = found;
}

const search = coalesce(() => runSearch().catch(reportRead));

/** The list has been scrolled as far as this line. */
export function showMatches(last: number): void {
  wantedRows = Math.min(
    MATCHES_MAX,
    Math.max(wantedRows, Math.ceil(last / PAGE_ROWS + 0.5) * PAGE_ROWS),
  );
  void search();
}

function searchAgain(): void {
  stale = true;
  void search();
}

query.subscribe(() => {
  wantedRows = PAGE_ROWS;
  void search();
});
openPrefab.subscribe(searchAgain);
onScene((event) => (event.kind !== "edited" || changesRows(event.ops)) && searchAgain());
