// Editing a field of the selection. Until the server answers, the field shows what was sent,
// whatever else is heard about it.
import type { Json, Operation } from "@livelink/client";
import { signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { spellPath } from "../lib/json-path";
import { plural, pointer } from "../lib/text";
import { type Path, withPart } from "../lib/values";
import { refreshInspected } from "./inspection";
import { objectName } from "./names";
import { transact } from "./scene";

/** One field, of one or more objects or spawned entities. */
export interface Binding {
  ids: string[];
  path: Path;
  /** One for each id. */
  values: Json[];
}

interface Write {
  binding: Binding;
  part: Path;
  parts: Json[];
}

/** By field. */
const unanswered = signal<ReadonlyMap<string, Json[]>>(new Map());
/** The drag under way. Of its writes that wait, only the last is sent. */
let drag: { gesture: string; latest: Write; send(): Promise<void> } | undefined;

const keyOf = (ids: string[], path: Path): string => `${pointer(...path)} ${ids.join()}`;

/** `known` is what the server last said. */
export function bind(ids: string[], path: Path, known: Json[]): Binding {
  return { ids, path, values: unanswered.value.get(keyOf(ids, path)) ?? known };
}

export function setOperations(
  { ids, path }: Binding,
  values: Json[],
  part: Path = [],
): Operation[] {
  const to = pointer(...path, ...part);
  return ids.map((id, at) => ({ op: "set", id, path: to, value: values[at] ?? null }));
}

async function send({ binding, part, parts }: Write, gesture?: string): Promise<void> {
  const [only = "", ...more] = binding.ids;
  const whose = more.length > 0 ? plural(binding.ids.length, "object") : objectName(only);
  const label = `Set ${spellPath(pointer(...binding.path))} of ${whose}`;
  await transact(setOperations(binding, parts, part), { label, gesture });
  await refreshInspected();
}

function sendInDrag(write: Write, gesture: string): Promise<void> {
  if (drag?.gesture !== gesture) {
    const started = {
      gesture,
      latest: write,
      send: coalesce((): Promise<void> => send(started.latest, gesture)),
    };
    drag = started;
  }
  drag.latest = write;
  return drag.send();
}

/** Sets each object's field, or the `part` of it. Rejects with the reason for a refusal. */
export async function setField(
  binding: Binding,
  parts: Json[],
  part: Path = [],
  gesture?: string,
): Promise<void> {
  const key = keyOf(binding.ids, binding.path);
  const before = unanswered.peek().get(key) ?? binding.values;
  const shown = before.map((whole, at) => withPart(whole, part, parts[at] ?? null));
  unanswered.value = new Map(unanswered.peek()).set(key, shown);
  try {
    const write = { binding, part, parts };
    await (gesture === undefined ? send(write) : sendInDrag(write, gesture));
  } finally {
    const rest = new Map(unanswered.peek());
    if (rest.get(key) === shown && rest.delete(key)) unanswered.value = rest;
  }
}
