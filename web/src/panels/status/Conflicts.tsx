import type { Conflict, Json } from "@livelink/client";
import type { JSX } from "preact";
import { plural } from "../../lib/text";
import { conflicts, resolve } from "../../state/conflicts";
import "./conflicts.css";

/** Stays in sight until each is resolved: somebody's edit is no longer in the scene. */
export function Conflicts(): JSX.Element | null {
  if (!conflicts.value?.total) return null;
  return (
    <section class="conflicts" aria-label="Conflicts">
      <p class="warning">{plural(conflicts.value.total, "unsaved value")} lost to a file</p>
      <ul>
        {conflicts.value.conflicts.map((conflict) => (
          <ConflictLine key={conflict.conflict} conflict={conflict} />
        ))}
      </ul>
    </section>
  );
}

function spell(value: Json | undefined): string {
  return value === undefined ? "nothing" : JSON.stringify(value);
}

function ConflictLine({ conflict }: { conflict: Conflict }): JSX.Element {
  const { id, path, file, lost, won } = conflict;
  return (
    <li>
      <span>
        {id} {path} <span class="muted">{file}</span>
      </span>
      <button type="button" title={spell(lost)} onClick={() => resolve(conflict, "lost")}>
        Take back {spell(lost)}
      </button>
      <button type="button" title={spell(won)} onClick={() => resolve(conflict, "won")}>
        Keep the file’s {spell(won)}
      </button>
    </li>
  );
}
