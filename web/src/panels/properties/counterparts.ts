// Where an authored field's value is in the live world.
import type { Json } from "@livelink/client";
import { valueAt } from "../../lib/json-path";
import { pointer } from "../../lib/text";
import { isWithin } from "../../lib/values";
import { counterparts, differences, liveEntities } from "../../state/inspection";
import { types } from "../../state/scene";

export interface LivePlace {
  guid: string;
  /** A JSON Pointer into the entity. */
  path: string;
}

/** `Spin#second` is the `Spin` of the additional entity `#second`. */
function split(key: string): [type: string, suffix: string] {
  const type = key.replace(/#.*/, "");
  return [type, key.slice(type.length)];
}

export function typeOf(key: string): string {
  return split(key)[0];
}

/** The runtime types that stand for an authored one. */
export function runtimeTypesOf(type: string): string[] {
  const found = counterparts.value.filter(({ authoring }) => authoring === type);
  return found.length > 0 ? found.map(({ runtime }) => runtime) : [type];
}

export function livePlaceOf(id: string, key: string, field: string): LivePlace {
  const [type, suffix] = split(key);
  const fieldsOf = (runtime: string): string[] =>
    Object.keys(types.value.get(runtime)?.fields ?? {});
  const found = counterparts.value.find(
    (each) =>
      each.authoring === type &&
      (each.field ? each.field === field : fieldsOf(each.runtime).includes(field)),
  );
  const name = found?.field ? (fieldsOf(found.runtime)[0] ?? field) : field;
  return { guid: id + suffix, path: pointer("components", found?.runtime ?? type, name) };
}

export function liveValueAt({ guid, path }: LivePlace): Json | undefined {
  const entity = liveEntities.value.get(guid);
  // An entity whose scale is 1 has no component for it.
  const absent = entity && path === "/components/NonUniformScale/value" ? [1, 1, 1] : undefined;
  const value = valueAt(entity, path);
  return value === undefined ? absent : value;
}

/** The paths of what the game has changed there. */
export function changesAt({ guid, path }: LivePlace): string[] {
  return differences.value
    .filter(
      (each) => each.guid === guid && (isWithin(each.path, path) || isWithin(path, each.path)),
    )
    .map((each) => each.path);
}
