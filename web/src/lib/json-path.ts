// Reading JSON Pointers, and showing them and their values to people.
import type { Json } from "@livelink/client";
import { round } from "./numbers";

const SPELLED_CHARACTERS_MAX = 400;

export function segmentsOf(path: string): string[] {
  return path
    .split("/")
    .slice(1)
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function valueAt(root: unknown, path: string): Json | undefined {
  let value = root;
  for (const segment of segmentsOf(path)) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, segment)) return;
    value = (value as Record<string, unknown>)[segment];
  }
  return value as Json | undefined;
}

/** `/components/Transform/position/0` is `Transform.position[0]`. */
export function spellPath(path: string): string {
  if (path === "/$after") return "comes after";
  return segmentsOf(path.replace(/^\/components(?=\/)/, ""))
    .map((segment, at) => (/^\d+$/.test(segment) ? `[${segment}]` : at ? `.${segment}` : segment))
    .join("");
}

/** JSON on one line, with numbers rounded to `decimals` if that is given. */
export function spellValue(value: Json | undefined, decimals?: number): string {
  const spell = (part: Json): string => {
    if (typeof part === "number" && decimals !== undefined) return String(round(part, decimals));
    if (typeof part !== "object" || part === null) return JSON.stringify(part);
    if (Array.isArray(part)) return `[${part.map(spell).join(", ")}]`;
    const members = Object.entries(part).map(([key, member]) => `${key}: ${spell(member)}`);
    return `{${members.join(", ")}}`;
  };
  const text = value === undefined ? "nothing" : spell(value);
  return text.length > SPELLED_CHARACTERS_MAX ? `${text.slice(0, SPELLED_CHARACTERS_MAX)}…` : text;
}
