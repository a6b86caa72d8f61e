const LABEL_BYTES_MAX = 1024;

/** A JSON Pointer from its unescaped segments. */
export function pointer(...segments: (string | number)[]): string {
  return segments
    .map((segment) => `/${String(segment).replaceAll("~", "~0").replaceAll("/", "~1")}`)
    .join("");
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A field's name in words: `linearDrag` is "Linear drag", and so is Unity's `m_LinearDrag`. */
export function spellName(name: string): string {
  return name
    .replace(/^m?_(?=\p{L})/u, "")
    .replace(/^<(.+)>k__BackingField$/, "$1")
    .replace(/(\p{Ll})(\p{Lu})(?=\p{Ll}|$)/gu, "$1 $2")
    .replaceAll("_", " ")
    .replace(/ \p{Lu}(?=\p{Ll})/gu, (start) => start.toLowerCase())
    .replace(/^\p{Ll}/u, (first) => first.toUpperCase());
}

/** As much of it as the server takes for a label or a search, in whole characters. */
export function fitLabel(text: string): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(LABEL_BYTES_MAX)).read);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function randomToken(): string {
  return Math.random().toString(36).slice(2, 10);
}
