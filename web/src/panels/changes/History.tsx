import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { spellPath } from "../../lib/json-path";
import { plural } from "../../lib/text";
import { author } from "../../state/connection";
import type { Change } from "../../state/feed";
import { type HistoryFilter, readHistory, type Step, stacks } from "../../state/history";
import { objectName } from "../../state/names";
import { attempt } from "../../state/notices";
import { selected } from "../../state/selection";
import { replaying } from "../../state/timeline";
import { takeBack } from "../../state/undo";
import { Icon } from "../../ui/Icon";
import { Sheet, Unread, type ViewProps } from "../common/parts";
import { useRead } from "../common/use-read";
import { nameIn } from "./ChangeLine";
import { Entry } from "./Entry";

const STEPS_AT_A_TIME = 50;
const SCOPES = ["All edits", "My edits", "The selected object"] as const;
const ORIGINS: Record<string, string> = { undo: "Undo: ", redo: "Redo: ", journal: "Restored: " };

function describeChanges(changes: Change[]): string {
  const [first] = changes;
  if (!first) return "";
  if (first.id === "$types") return "Declare types";
  const objects = new Set(changes.map(({ id }) => id)).size;
  const name = objects > 1 ? plural(objects, "object") : (nameIn(first) ?? objectName(first.id));
  if (changes.some(({ path }) => path !== first.path)) return `Change ${name}`;
  if (first.path) return `Set ${spellPath(first.path)} of ${name}`;
  return `${first.new ? "Create" : "Delete"} ${name}`;
}

function describe({ origin, label, changes }: Step): string {
  return (ORIGINS[origin] ?? "") + (label ?? describeChanges(changes));
}

export function History({ views }: ViewProps): JSX.Element {
  const [scope, setScope] = useState<string>(SCOPES[0]);
  const [count, setCount] = useState(STEPS_AT_A_TIME);
  const filter: HistoryFilter =
    scope === SCOPES[1] ? { author } : scope === SCOPES[2] ? { id: selected.value ?? "" } : {};
  const reading = useRead(
    async () => (filter.id === "" ? { steps: [], more: false } : readHistory(filter, count)),
    { key: JSON.stringify([filter, count]) },
  );

  const bar = (
    <>
      {views}
      <select
        class="to-end"
        aria-label="Whose history"
        value={scope}
        onChange={({ currentTarget }) => setScope(currentTarget.value)}
      >
        {SCOPES.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
      <TakeBack verb="undo" name="Undo" />
      <TakeBack verb="redo" name="Redo" />
    </>
  );
  return (
    <Sheet bar={bar}>
      {!reading.value && <Unread reading={reading} />}
      {reading.value?.steps.length === 0 && (
        <p class="empty">{filter.id === "" ? "Nothing is selected." : "No edits so far."}</p>
      )}
      <ul class="entries" aria-label="Edits">
        {reading.value?.steps.map((step) => (
          <Entry
            key={step.revision}
            {...step}
            summary={describe(step)}
            total={step.changes.length}
          />
        ))}
      </ul>
      {reading.value?.more && (
        <p class="sheet-note">
          <button type="button" class="button" onClick={() => setCount(count + STEPS_AT_A_TIME)}>
            Show older
          </button>
        </p>
      )}
    </Sheet>
  );
}

function TakeBack({ verb, name }: { verb: "undo" | "redo"; name: string }): JSX.Element {
  const { steps, label } = stacks.value[verb];
  return (
    <button
      type="button"
      class="button"
      title={label}
      aria-label={`${name}, ${plural(steps, "step")}`}
      disabled={steps === 0 || replaying.value}
      onClick={() => attempt(verb, takeBack(verb))}
    >
      <Icon name={verb} /> {name} {steps > 0 && <span class="muted">{steps}</span>}
    </button>
  );
}
