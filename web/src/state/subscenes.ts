// The scene's subscenes: the state of their sections, and opening and closing them.
import { type DescribedMethods, ErrorCode, type Operation } from "@livelink/client";
import { signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { author, client, connection } from "./connection";
import { setExpanded } from "./hierarchy";
import { attempt, hasCode, notify, reportRead } from "./notices";

export type Subscene = DescribedMethods["subscene.list"][1]["subscenes"][number];
export type Section = Subscene["sections"][number];

/** A subscription would look at every entity that comes or goes, so the page asks. */
const POLL_MS = 250;

/** By id. It is kept up to date while anything follows it. */
export const subscenes = signal<ReadonlyMap<string, Subscene>>(new Map());

let followers = 0;
let polling: ReturnType<typeof setInterval> | undefined;
let lastHeard = "";

const ask = coalesce(async () => {
  if (document.hidden || connection.peek() !== "connected") return;
  const list = (await client.call("subscene.list")).subscenes;
  const heard = JSON.stringify(list);
  if (heard !== lastHeard) subscenes.value = new Map(list.map((each) => [each.id, each]));
  lastHeard = heard;
});

function refresh(): void {
  ask().catch(reportRead);
}

/** Returns what ends it. */
export function followSubscenes(): () => void {
  if (followers++ === 0) polling = setInterval(refresh, POLL_MS);
  refresh();
  return () => {
    if (--followers === 0) clearInterval(polling);
  };
}

export function openSubscene(id: string): void {
  const opened = client.call("subscene.open", { id, author });
  attempt(
    "open the subscene",
    opened.then(() => setExpanded(id, true)),
  );
}

export function closeSubscene(id: string): void {
  const closed = client.call("subscene.close", { id, author }).catch((error: unknown) => {
    if (!hasCode(error, ErrorCode.conflict)) throw error;
    notify("warning", "This subscene has unsaved edits. Save them with Ctrl+S, then close it.");
  });
  attempt("close the subscene", closed);
}

/** For the running game alone. With `loaded` undefined, the scene decides again. */
export function requestSections(guids: string[], loaded: boolean | undefined): void {
  const path = "/components/LoadRequest";
  const ops = guids.map(
    (id): Operation =>
      loaded === undefined ? { op: "unset", id, path } : { op: "set", id, path, value: { loaded } },
  );
  attempt("request it", client.call("world.edit", { ops, author }).then(refresh));
}
