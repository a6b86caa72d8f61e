import type { JSX } from "preact";
import { spellPath } from "../../lib/json-path";
import { feed, type Transaction } from "../../state/feed";
import { objectName } from "../../state/names";
import { Sheet, type ViewProps } from "../common/parts";
import { Entry } from "./Entry";

const VERBS: Record<string, string> = {
  unset: "Clear",
  put: "Change",
  makePrefab: "Make a prefab of",
  newPrefab: "Add a prefab",
  declare: "Declare types",
};

function describe({ label, op, ops }: Transaction): string {
  if (label !== undefined || !op) return label ?? "No operations";
  const verb = VERBS[op.op] ?? op.op.charAt(0).toUpperCase() + op.op.slice(1);
  const words = [verb, op.path && `${spellPath(op.path)} of`, op.id && objectName(op.id)];
  return words.filter(Boolean).join(" ") + (ops > 1 ? `, and ${ops - 1} more` : "");
}

export function Feed({ views }: ViewProps): JSX.Element {
  return (
    <Sheet bar={views}>
      {feed.value.length === 0 && (
        <p class="empty">Everyone’s edits appear here, with what each changed in the world.</p>
      )}
      <ul class="entries" aria-label="Transactions">
        {feed.value.map((transaction, at) => (
          <Entry
            key={transaction.revision}
            {...transaction}
            summary={describe(transaction)}
            open={at === 0}
          />
        ))}
      </ul>
    </Sheet>
  );
}
