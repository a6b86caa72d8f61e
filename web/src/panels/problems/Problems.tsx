import type { Problem } from "@livelink/client";
import type { JSX } from "preact";
import { spellCount } from "../../lib/units";
import { objectName } from "../../state/names";
import { info, problems } from "../../state/scene";
import { select } from "../../state/selection";
import { requestFrame } from "../../state/tools";
import { Icon } from "../../ui/Icon";
import "./problems.css";

const SHOWN_MAX = 200;

export function countProblems(): number {
  return (info.value?.errors ?? 0) + (info.value?.warnings ?? 0);
}

export function Problems(): JSX.Element {
  const errorsFirst = ["error", "warning"].flatMap((kind) =>
    problems.value.filter(({ severity }) => severity === kind),
  );
  const shown = errorsFirst.slice(0, SHOWN_MAX);
  const rest = countProblems() - shown.length;
  if (shown.length === 0) return <p class="empty">Nothing is wrong with the scene.</p>;
  return (
    <ul class="problems">
      {shown.map((problem, at) => (
        <ProblemLine key={at} problem={problem} />
      ))}
      {rest > 0 && <li class="sheet-note">and {spellCount(rest)} more</li>}
    </ul>
  );
}

function ProblemLine({ problem }: { problem: Problem }): JSX.Element {
  const { severity, message, id, file, line, column } = problem;
  return (
    <li>
      <button
        type="button"
        aria-disabled={id === undefined}
        title={id === undefined ? undefined : "Select the object; double-click to frame it"}
        onClick={() => id !== undefined && select(id)}
        onDblClick={() => id !== undefined && requestFrame()}
      >
        <span class={severity} role="img" aria-label={severity}>
          <Icon name={severity === "error" ? "close" : "warning"} />
        </span>
        <span>
          {id !== undefined && <b>{objectName(id)} </b>}
          {message}
        </span>
        <span class="clip muted">{[file, line, column].filter(Boolean).join(":")}</span>
      </button>
    </li>
  );
}
