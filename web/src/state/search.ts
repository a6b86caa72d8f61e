import type { Cursor, Row } from "@livelink/client";
import { signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { client } from "./connection";
import { changesRows } from "./hierarchy";
import { reportRead } from "./notices";
import { onScene } from "./scene";

const MATCHES_MAX = 500;
const PAGE_ROWS = 100;

export const query = signal("");
/** Null while there is no search. */
export const matches = signal<{ rows: Row[]; more: boolean } | null>(null);

/** Finds up to `limit` objects by name or id, giving up once `wanted` says no. */
export async function findObjects(
  text: string,
  limit: number,
  wanted: () => boolean,
): Promise<{ rows: Row[]; more: boolean }> {
  const rows: Row[] = [];
  let cursor: Cursor | undefined;
  do {
    const page = await client.call("scene.search", {
      text,
      cursor,
      limit: Math.min(PAGE_ROWS, limit - rows.length),
    });
    rows.push(...page.objects);
    cursor = page.cursor ?? undefined;
  } while (cursor !== undefined && rows.length < limit && wanted());
  return { rows, more: cursor !== undefined };
}

const search = coalesce(async () => {
  const text = query.peek().trim();
  const current = (): boolean => query.peek().trim() === text;
  const found = text === "" ? null : await findObjects(text, MATCHES_MAX, current);
  if (current()) matches.value = found;
});

query.subscribe(() => void search().catch(reportRead));
onScene((event) => {
  if (event.kind !== "edited" || changesRows(event.ops)) search().catch(reportRead);
});
