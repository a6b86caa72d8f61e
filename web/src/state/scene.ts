// The open scene as a whole: its file, types and problems, and the way to edit it.
import type {
  ComponentType,
  EditResult,
  Operation,
  Problem,
  SceneChanged,
  SceneInfo,
} from "@livelink/client";
import { signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { isSpawned } from "../lib/guids";
import { fitLabel } from "../lib/text";
import { author, client } from "./connection";
import { notify, reportRead } from "./notices";

const INFO_INTERVAL_MS = 200;

export const info = signal<SceneInfo | null>(null);
export const types = signal<ReadonlyMap<string, ComponentType>>(new Map());
export const problems = signal<Problem[]>([]);
export const askingForPath = signal(false);

/**
 * After any but "edited", anything may be different. "reopened" is the same scene at another
 * moment, as when time is scrubbed, so the selection and the view still make sense.
 */
export type SceneEvent =
  | { kind: "connected" | "opened" | "reopened" }
  | { kind: "edited"; ops: Operation[]; asset?: string; message: SceneChanged };
const listeners = new Set<(event: SceneEvent) => void>();

export function onScene(listener: (event: SceneEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Counts this tab's edits of spawned entities, of which the scene's events say nothing. */
export const liveEdits = signal(0);

/** Edits the scene, and the live world for what is only there. */
export async function transact(
  ops: Operation[],
  { label, gesture }: { label?: string; gesture?: string },
): Promise<Pick<EditResult, "created" | "problems">> {
  const isLive = (op: Operation): boolean => "id" in op && isSpawned(op.id ?? "");
  const [live, authored] = [ops.filter(isLive), ops.filter((op) => !isLive(op))];
  const options = { label: label && fitLabel(label), gesture };
  // Both are sent at once, so that a save which follows comes after them.
  const [result] = await Promise.all([
    authored.length > 0 && client.call("scene.edit", { ops: authored, author, ...options }),
    live.length > 0 && client.call("world.edit", { ops: live, author }),
  ]);
  if (live.length > 0) liveEdits.value++;
  return result || { created: [] };
}

export async function edit(ops: Operation[], gesture?: string): Promise<string[]> {
  return (await transact(ops, { gesture })).created;
}

export async function assetUrl(path: string): Promise<string> {
  // Asked afresh: another scene may have been opened since `info` was read.
  const { folder } = await client.call("scene.info", {});
  const segments = `${folder}/${path}`.split("/").filter((segment) => segment !== "");
  return new URL(`assets/${segments.map(encodeURIComponent).join("/")}`, location.href).href;
}

export async function save(path?: string, replace?: boolean): Promise<void> {
  if (path === undefined && info.value?.imported) {
    askingForPath.value = true;
    return;
  }
  const { written } = await client.call("scene.save", { path, replace });
  notify("info", written.length > 0 ? `Saved ${written.join(", ")}` : "Nothing to save");
  refreshInfo().catch(reportRead);
}

export const refreshInfo = coalesce(async () => {
  // An edit that names a prefab may bring in its types.
  const [next] = await Promise.all([client.call("scene.info", {}), loadTypes()]);
  info.value = next;
  const found =
    next.errors + next.warnings > 0 ? (await client.call("scene.problems", {})).problems : [];
  if (JSON.stringify(found) !== JSON.stringify(problems.value)) problems.value = found;
  await new Promise((resolve) => setTimeout(resolve, INFO_INTERVAL_MS));
});

async function loadTypes(): Promise<void> {
  const result = await client.call("schema.list", {});
  if (JSON.stringify(result.types) === JSON.stringify([...types.peek().values()])) return;
  types.value = new Map(result.types.map((type) => [type.name, type]));
}

function announce(event: SceneEvent): void {
  refreshInfo().catch(reportRead);
  for (const listener of listeners) listener(event);
}

client.subscribe(
  "scene.subscribe",
  {},
  {
    start: () => announce({ kind: "connected" }),
    event: (event) => {
      if (event.method === "scene.problemsChanged") {
        refreshInfo().catch(reportRead);
      } else if (event.method === "scene.opened") {
        announce({ kind: event.path === info.peek()?.path ? "reopened" : "opened" });
      } else {
        if (event.types) loadTypes().catch(reportRead);
        announce({ kind: "edited", ops: event.ops, asset: event.asset, message: event });
      }
    },
    error: reportRead,
  },
);
