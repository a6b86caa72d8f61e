// The transactions that this tab has heard of, each with what it changed in the world.
import type { Json, Operation, SceneChanged } from "@livelink/client";
import { computed, signal } from "@preact/signals";
import { onScene } from "./scene";
import { replaying } from "./timeline";

const TRANSACTIONS_MAX = 200;
const CHANGES_MAX = 50;

/** A whole object or entity has the path "". */
export interface Change {
  id: string;
  path: string;
  old?: Json | undefined;
  new?: Json | undefined;
}

export interface Transaction {
  /** A drag has many: its first, and its last so far. */
  revision: number;
  lastRevision: number;
  author: string;
  label: string | undefined;
  gesture: string | undefined;
  time: number;
  replayed: boolean;
  /** The first operation, in outline, and how many there were. */
  op: { op: string; id: string | undefined; path: string | undefined } | undefined;
  ops: number;
  /** The first few, and how many there were. */
  changes: Change[];
  total: number;
}

const heard = signal<readonly Transaction[]>([]);

/** Newest first. While a recording plays, its edits stand in for the session's. */
export const feed = computed(() => heard.value.filter((one) => one.replayed === replaying.value));

/** The net effect of two runs of changes. */
export function mergeChanges(earlier: Change[], later: Change[]): Change[] {
  const byPlace = new Map(earlier.map((change) => [`${change.id} ${change.path}`, change]));
  for (const change of later) {
    const place = `${change.id} ${change.path}`;
    byPlace.set(place, { ...change, old: (byPlace.get(place) ?? change).old });
  }
  return [...byPlace.values()];
}

function outline(op: Operation | undefined): Transaction["op"] {
  const { id, path } = (op ?? {}) as { id?: string; path?: string };
  return op && { op: op.op, id, path };
}

function summarise(message: SceneChanged): Transaction {
  const { revision, author, label, gesture, asset, ops } = message;
  const { created, destroyed, changed } = message.changes;
  const changes: Change[] = [
    ...created.slice(0, CHANGES_MAX).map(({ guid, components }) => ({
      id: guid,
      path: "",
      new: { components },
    })),
    ...destroyed.slice(0, CHANGES_MAX).map((id) => ({ id, path: "", old: {} })),
    ...changed.slice(0, CHANGES_MAX).map(({ guid, ...rest }) => ({ id: guid, ...rest })),
  ];
  return {
    revision,
    lastRevision: revision,
    author,
    label: label ?? (asset === undefined ? undefined : `Reload ${asset}`),
    gesture,
    time: Date.now(),
    replayed: replaying.peek(),
    op: outline(ops[0]),
    ops: ops.length,
    changes: changes.slice(0, CHANGES_MAX),
    total: created.length + destroyed.length + changed.length,
  };
}

/** A drag is one entry, whatever others do meanwhile. */
function add(next: Transaction): void {
  const drag = heard
    .peek()
    .find((one) => one.author === next.author && one.replayed === next.replayed);
  if (next.gesture === undefined || drag?.gesture !== next.gesture) {
    heard.value = [next, ...heard.peek().slice(0, TRANSACTIONS_MAX - 1)];
    return;
  }
  const changes = mergeChanges(drag.changes, next.changes);
  const total = Math.max(changes.length, drag.total, next.total);
  const merged = {
    ...drag,
    lastRevision: next.revision,
    changes: changes.slice(0, CHANGES_MAX),
    total,
  };
  heard.value = heard.peek().map((one) => (one === drag ? merged : one));
}

onScene((event) => {
  if (event.kind === "edited") add(summarise(event.message));
  else if (event.kind === "opened") heard.value = [];
  else heard.value = heard.peek().filter(({ replayed }) => !replayed);
});
