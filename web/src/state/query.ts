// How the world is stored, and the query that is being built over it.
import type { DescribedMethods, Filter } from "@livelink/client";
import { signal } from "@preact/signals";
import { client } from "./connection";
import { onScene } from "./scene";

export type Archetype = DescribedMethods["world.archetypes"][1]["archetypes"][number];

export type Clause = "all" | "any" | "none";
export type Query = Required<Pick<Filter, Clause | "includeDisabled" | "includePrefab">>;

export const EMPTY_QUERY: Query = {
  all: [],
  any: [],
  none: [],
  includeDisabled: false,
  includePrefab: false,
};

export const query = signal(EMPTY_QUERY);

/** The largest first. */
export async function readArchetypes(): Promise<Archetype[]> {
  const { archetypes } = await client.call("world.archetypes", {});
  return archetypes.sort((a, b) => b.entities - a.entities);
}

/** As the server matches, so that archetypes give the count without listing every entity. */
export function matches(filter: Query, { components }: Archetype): boolean {
  const has = (type: string): boolean => components.includes(type);
  const hidden = (tag: string, included: boolean): boolean =>
    has(tag) && !included && !filter.all.includes(tag) && !filter.any.includes(tag);
  return (
    filter.all.every(has) &&
    (filter.any.length === 0 || filter.any.some(has)) &&
    !filter.none.some(has) &&
    !hidden("Disabled", filter.includeDisabled) &&
    !hidden("Prefab", filter.includePrefab)
  );
}

/** A short query that tells one archetype from the others. */
export function queryFor(archetype: Archetype, others: Archetype[]): Query {
  const next: Query = { ...EMPTY_QUERY, all: [], none: [] };
  const has = (type: string): boolean => archetype.components.includes(type);
  next.all.push(...["Disabled", "Prefab"].filter(has));
  for (const other of others) {
    if (!matches(next, other)) continue;
    const missing = archetype.components.find((type) => !other.components.includes(type));
    const extra = other.components.find((type) => !has(type));
    if (missing) next.all.push(missing);
    else if (extra) next.none.push(extra);
  }
  return next;
}

onScene(({ kind }) => {
  if (kind === "opened") query.value = EMPTY_QUERY;
});
