import type { Json } from "@livelink/client";
import type { JSX } from "preact";
import { spellPath, spellValue, valueAt } from "../../lib/json-path";
import type { Change } from "../../state/feed";
import { ObjectLink } from "../common/parts";

const DECIMALS = 4;
const NO_OBJECTS = new Map([
  ["", "The file"],
  ["$types", "Types"],
]);

/** The name that a whole object carries with it, which outlasts the object. */
export function nameIn({ path, old, new: now }: Change): string | undefined {
  const name = path === "" ? valueAt(now ?? old, "/name") : undefined;
  return typeof name === "string" ? name : undefined;
}

function componentsOf(whole: Json | undefined): string {
  return Object.keys(valueAt(whole, "/components") ?? {}).join(", ");
}

export function ChangeLine({ change }: { change: Change }): JSX.Element {
  const { id, path, old, new: now } = change;
  const whole = path === "" && (old === undefined || now === undefined);
  return (
    <li class="change">
      {NO_OBJECTS.has(id) ? (
        <span class="muted">{NO_OBJECTS.get(id)}</span>
      ) : (
        <ObjectLink id={id} name={nameIn(change)} />
      )}
      {whole ? (
        <>
          <span class={now ? "becomes" : "error"}>{now ? "added" : "removed"}</span>
          <span class="clip muted">{componentsOf(now ?? old)}</span>
        </>
      ) : (
        <>
          <span class="clip" title={path}>
            {spellPath(path)}
          </span>
          <span class="change-values" title={`${spellValue(old)} → ${spellValue(now)}`}>
            <span class="clip was">{spellValue(old, DECIMALS)}</span>
            <span class="muted"> → </span>
            <span class="clip becomes">{spellValue(now, DECIMALS)}</span>
          </span>
        </>
      )}
    </li>
  );
}
