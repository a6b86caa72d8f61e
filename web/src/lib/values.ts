// Working with fields' values, which are JSON with defaults left out.
import type { Field, Json, JsonObject } from "@livelink/client";

export type Path = (string | number)[];

/** A member by a name that the user chose, which may be one that every JavaScript object has. */
export function memberOf(value: Json | undefined, name: string | number): Json | undefined {
  const has = typeof value === "object" && value !== null && Object.hasOwn(value, name);
  return has ? (value as JsonObject)[name] : undefined;
}

/** A copy of `whole` with another value at `path`. */
export function withPart(whole: Json | undefined, [step, ...rest]: Path, part: Json): Json {
  if (step === undefined) return part;
  const next = withPart(memberOf(whole, step), rest, part);
  if (Array.isArray(whole)) return whole.map((item, at) => (at === step ? next : item));
  return { ...(whole as JsonObject), [step]: next };
}

export function allEqual(values: readonly (Json | undefined)[]): boolean {
  const first = JSON.stringify(values[0]);
  return values.every((value) => value === values[0] || JSON.stringify(value) === first);
}

/**
 * The value with all its defaults written out. A value from before its type was changed may have
 * another shape; the default stands in for that too, as it does in the live world.
 */
export function filled(field: Field, value: Json | undefined, fallback?: Json): Json {
  const [chosen = field.default] = [value, fallback].filter((each) => fits(field, each));
  const { of, fields } = field;
  if (of && Array.isArray(chosen)) return chosen.map((item) => filled(of, item));
  if (!fields) return chosen;
  const members = Object.entries(fields).map(([name, member]) => [
    name,
    filled(member, memberOf(chosen, name), memberOf(field.default, name)),
  ]);
  return Object.fromEntries(members);
}

function fits({ type, default: usual }: Field, value: Json | undefined): boolean {
  if (value === undefined || type === "json") return value !== undefined;
  if (!Array.isArray(usual) || !Array.isArray(value))
    return Array.isArray(usual) === Array.isArray(value);
  if (type === "list") return true;
  const lengths = type === "rotation" || type === "color" ? [3, 4] : [usual.length];
  return lengths.includes(value.length) && value.every((item) => typeof item === "number");
}

/** Whether one JSON Pointer leads to `outer`, or into it. */
export function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}/`);
}
