import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { spellPath, spellValue } from "../../lib/json-path";
import { messageOf, plural } from "../../lib/text";
import { keep, type Leftover } from "../../state/leftovers";
import { selectedSet } from "../../state/selection";
import { Dialog } from "../../ui/Dialog";
import { Alert } from "../common/parts";

interface KeepDialogProps {
  values: Leftover[];
  complete: boolean;
  onClose(): void;
}

export function KeepDialog({ values, complete, onClose }: KeepDialogProps): JSX.Element {
  const [chosen, setChosen] = useState(() => values.filter(({ id }) => selectedSet.peek().has(id)));
  const [refusal, setRefusal] = useState<string | null>(null);
  const toggle = (value: Leftover): void =>
    setChosen(values.filter((other) => chosen.includes(other) !== (other === value)));
  const all = chosen.length === values.length;

  return (
    <Dialog title="Keep values from play" wide onClose={onClose}>
      <p class="muted dialog-lead">
        Those that you tick are written to the scene, as one edit.
        {!complete && " More had changed; select an object before Stop to be sure that it is here."}
      </p>
      <div class="dialog-list">
        <table class="listing">
          <thead>
            <tr>
              <th class="amount">
                <input
                  type="checkbox"
                  aria-label="All values"
                  checked={all}
                  indeterminate={!all && chosen.length > 0}
                  onChange={() => setChosen(all ? [] : values)}
                />
              </th>
              <th>Object</th>
              <th>Field</th>
              <th>In the scene</th>
              <th>In play</th>
            </tr>
          </thead>
          <tbody>
            {values.map((value, at) => (
              <tr key={at}>
                <td>
                  <input
                    type="checkbox"
                    aria-label={`${value.name} ${spellPath(value.path)}`}
                    checked={chosen.includes(value)}
                    onChange={() => toggle(value)}
                  />
                </td>
                <td>{values[at - 1]?.id === value.id ? "" : value.name}</td>
                <td>{spellPath(value.path)}</td>
                <td class="was">{spellValue(value.authored, 3)}</td>
                <td class="becomes">{spellValue(value.runtime, 3)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Alert reason={refusal} />
      <footer>
        <button type="button" class="button" onClick={onClose}>
          Cancel
        </button>
        <button
          type="button"
          class="button primary"
          disabled={chosen.length === 0}
          onClick={() => keep(chosen).then(onClose, (error) => setRefusal(messageOf(error)))}
        >
          Keep {plural(chosen.length, "value")}
        </button>
      </footer>
    </Dialog>
  );
}
