import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../lib/text";
import { spellClock, spellCount } from "../../lib/units";
import type { Change } from "../../state/feed";
import { Icon } from "../../ui/Icon";
import { Author } from "../common/parts";
import { ChangeLine } from "./ChangeLine";

const CHANGES_SHOWN_MAX = 50;

interface EntryProps {
  author: string;
  summary: string;
  time?: number;
  changes: Change[];
  total: number;
  /** Whether it is open, until the user says otherwise. */
  open?: boolean;
}

/** A transaction on one line, which opens to show its changes. */
export function Entry(props: EntryProps): JSX.Element {
  const [chosen, setChosen] = useState<boolean | null>(null);
  const open = chosen ?? props.open ?? false;
  const shown = props.changes.slice(0, CHANGES_SHOWN_MAX);
  const rest = props.total - shown.length;
  return (
    <li class="entry">
      <button type="button" aria-expanded={open} onClick={() => setChosen(!open)}>
        <Icon name="chevron" />
        <Author author={props.author} />
        <span class="clip">{props.summary}</span>
        <span class="muted">{plural(props.total, "change")}</span>
        <span class="muted">{props.time !== undefined && spellClock(props.time)}</span>
      </button>
      {open && (
        <ul>
          {shown.map((change, at) => (
            <ChangeLine key={at} change={change} />
          ))}
          {rest > 0 && <li class="muted">and {spellCount(rest)} more</li>}
          {props.total === 0 && <li class="muted">No entity is different for it.</li>}
        </ul>
      )}
    </li>
  );
}
