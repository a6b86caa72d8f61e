// The unsaved values that lost to a change in a file.
import type { Conflict } from "@livelink/client";
import { signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { author, client } from "./connection";
import { attempt, reportRead } from "./notices";
import { onScene } from "./scene";
import { showChanges } from "./views";

const SHOWN_MAX = 200;

export const conflicts = signal<{ conflicts: Conflict[]; total: number } | null>(null);

const refresh = coalesce(async () => {
  const next = await client.call("scene.conflicts", { limit: SHOWN_MAX });
  // Somebody's edit is no longer in the scene, which must not pass unseen.
  if (next.total > 0 && !conflicts.peek()?.total) showChanges("Conflicts");
  conflicts.value = next;
});

export function resolve({ conflict }: Conflict, take: "lost" | "won"): void {
  attempt("resolve it", client.call("scene.resolve", { conflict, take, author }).finally(refresh));
}

// Files and resolutions edit with these operations; a drag, which edits often, does not.
onScene((event) => {
  if (
    event.kind !== "edited" ||
    event.ops.some(({ op }) => ["put", "delete", "declare"].includes(op))
  ) {
    refresh().catch(reportRead);
  }
});
