import type { Conflict } from "@livelink/client";
import type { JSX } from "preact";
import { spellPath, spellValue } from "../../lib/json-path";
import { spellCount } from "../../lib/units";
import { conflicts, resolve } from "../../state/conflicts";
import { ObjectLink, Sheet, type ViewProps } from "../common/parts";

export function Conflicts({ views }: ViewProps): JSX.Element {
  const { conflicts: shown = [], total = 0 } = conflicts.value ?? {};
  if (total === 0) {
    return (
      <Sheet bar={views}>
        <p class="empty">No conflicts. One arises when a file changes a field that is unsaved.</p>
      </Sheet>
    );
  }
  return (
    <Sheet bar={views}>
      <table class="listing conflicts" aria-label="Conflicting values">
        <thead>
          <tr>
            <th>Choose a value for</th>
            <th>The unsaved edit</th>
            <th>The file, in use now</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((conflict) => (
            <ConflictLine key={conflict.conflict} conflict={conflict} />
          ))}
        </tbody>
      </table>
      {total > shown.length && (
        <p class="sheet-note">and {spellCount(total - shown.length)} more, after these</p>
      )}
    </Sheet>
  );
}

function ConflictLine({ conflict }: { conflict: Conflict }): JSX.Element {
  const { id, path, file } = conflict;
  const choice = (take: "lost" | "won", verb: string): JSX.Element => (
    <td>
      <button
        type="button"
        class="button"
        title={spellValue(conflict[take])}
        aria-label={`${verb} ${spellValue(conflict[take])}`}
        onClick={() => resolve(conflict, take)}
      >
        <span class="clip">{spellValue(conflict[take])}</span>
        <span class="muted">{take === "lost" ? "Restore" : "Keep"}</span>
      </button>
    </td>
  );
  return (
    <tr>
      <td title={file}>
        <div>
          <ObjectLink id={id} />
          <span class="clip">{spellPath(path) || "the whole object"}</span>
        </div>
      </td>
      {choice("lost", "Restore")}
      {choice("won", "Keep the file’s")}
    </tr>
  );
}
