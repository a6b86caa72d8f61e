// The other people in this scene, and what to call and colour each author.
import type { DescribedMethods } from "@livelink/client";
import { computed, effect, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { author, client, connection, ownName } from "./connection";
import { reportRead } from "./notices";
import { selection } from "./selection";

type Presence = DescribedMethods["presence.list"][1]["people"][number];

declare module "@livelink/client" {
  interface Subscriptions {
    "presence.subscribe": [Record<string, never>, { people: Presence[] }];
  }
}

export interface Person extends Presence {
  /** In hexadecimal, and legible in both themes. */
  color: string;
}

/** Short enough that 32 KiB holds them, as GUIDs usually are. */
const SELECTION_SHOWN_MAX = 200;
const AUTHORS_KEPT_MAX = 1000;
const OWN_COLOR = "#3b82e0";
const COLORS = ["#d9730d", "#c2479b", "#12968a", "#8a5fe0", "#6b9a1c", "#d84f4f", "#a1802a"];

export const others = signal<readonly Person[]>([]);
/** Kept after people leave, since their edits stay. */
const names = signal<ReadonlyMap<string, string>>(new Map());
const colors = new Map<string, string>();

export const selectedByOthers = computed<ReadonlyMap<string, Person[]>>(() => {
  const byGuid = new Map<string, Person[]>();
  for (const person of others.value) {
    for (const guid of person.selection) byGuid.set(guid, [...(byGuid.get(guid) ?? []), person]);
  }
  return byGuid;
});

export const shownName = computed(() => ownName.value || `Guest ${author.slice(-3).toUpperCase()}`);

export function nameOf(someone: string): string {
  return someone === author ? "You" : (names.value.get(someone) ?? someone);
}

/** Given out in order of appearance, so that the first few are sure to differ. */
export function colorOf(someone: string): string {
  if (someone === author) return OWN_COLOR;
  if (colors.size > AUTHORS_KEPT_MAX) colors.clear();
  const color = colors.get(someone) ?? (COLORS[colors.size % COLORS.length] as string);
  colors.set(someone, color);
  return color;
}

function hear(people: Presence[]): void {
  others.value = people
    .filter((person) => person.author !== author)
    .sort((a, b) => a.person - b.person)
    .map((person) => ({ ...person, color: colorOf(person.author) }));
  const latest = people.map((person) => [person.author, person.name] as const);
  const known = new Map([...names.peek(), ...latest].slice(-AUTHORS_KEPT_MAX));
  if (JSON.stringify([...known]) !== JSON.stringify([...names.peek()])) names.value = known;
}

const show = coalesce(async () => {
  await client.call("presence.set", {
    author,
    name: shownName.peek(),
    selection: selection.peek().slice(-SELECTION_SHOWN_MAX),
  });
});

client.subscribe(
  "presence.subscribe",
  {},
  { event: ({ people }) => hear(people), error: reportRead },
);

effect(() => {
  void [selection.value, shownName.value];
  if (connection.value === "connected") show().catch(reportRead);
  else others.value = [];
});
