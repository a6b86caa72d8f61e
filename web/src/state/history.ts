// Who changed what, as the server remembers it, and what this tab can undo.
import type { DescribedMethods } from "@livelink/client";
import { signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { author, client } from "./connection";
import { type Change, mergeChanges } from "./feed";
import { reportRead } from "./notices";
import { onScene } from "./scene";

type Described = DescribedMethods["scene.history"];
type Logged = Described[1]["changes"][number];
type Stack = Described[1]["authors"][number]["undo"];
export type HistoryFilter = Pick<Described[0], "id" | "author">;

const PAGE_CHANGES = 500;
/** One edit of many objects can fill any number of pages, so their number is bounded too. */
const STEPS_PER_PAGE_MIN = 5;
const STACKS_INTERVAL_MS = 200;
const EMPTY = { undo: { steps: 0 }, redo: { steps: 0 } };

/** One transaction, or a run of them with one gesture. */
export interface Step extends Pick<Logged, "revision" | "time" | "author" | "origin" | "label"> {
  changes: Change[];
}

function group(logged: Logged[]): Step[] {
  const steps = new Map<string, { first: Logged; changes: Logged[] }>();
  for (const change of [...logged].reverse()) {
    const key = JSON.stringify([change.author, change.gesture ?? change.revision]);
    const step = steps.get(key) ?? { first: change, changes: [] };
    steps.set(key, step);
    step.changes.push(change);
  }
  return [...steps.values()]
    .reverse()
    .map(({ first, changes }) => ({ ...first, changes: mergeChanges([], changes) }));
}

/** About the latest `count` steps, newest first. */
export async function readHistory(
  filter: HistoryFilter,
  count: number,
): Promise<{ steps: Step[]; more: boolean }> {
  const logged: Logged[] = [];
  let steps: Step[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < count / STEPS_PER_PAGE_MIN && steps.length <= count; page++) {
    const found = await client.call("scene.history", { ...filter, limit: PAGE_CHANGES, cursor });
    logged.push(...found.changes);
    steps = group(logged);
    cursor = found.cursor ?? undefined;
    if (cursor === undefined) break;
  }
  return { steps: steps.slice(0, count), more: cursor !== undefined || steps.length > count };
}

export const stacks = signal<{ undo: Stack; redo: Stack }>(EMPTY);

export const refreshStacks = coalesce(async () => {
  stacks.value = (await client.call("scene.history", { author, limit: 1 })).authors[0] ?? EMPTY;
  await new Promise((resolve) => setTimeout(resolve, STACKS_INTERVAL_MS));
});

onScene((event) => {
  if (event.kind !== "edited" || event.message.author === author) refreshStacks().catch(reportRead);
});
