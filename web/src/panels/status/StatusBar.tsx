import type { Problem } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../lib/text";
import { connection } from "../../state/connection";
import { info, problems } from "../../state/scene";
import { select } from "../../state/selection";
import { Icon } from "../../ui/Icon";
import { Conflicts } from "./Conflicts";
import "./status.css";

const PROBLEMS_SHOWN_MAX = 200;
const CONNECTION_NAMES = {
  connecting: "Connecting…",
  connected: "Connected",
  disconnected: "Disconnected",
};

export function StatusBar(): JSX.Element {
  const [open, setOpen] = useState(false);
  const { errors = 0, warnings = 0, objects } = info.value ?? {};
  const counts = [
    errors > 0 && plural(errors, "error"),
    warnings > 0 && plural(warnings, "warning"),
  ];
  const summary = counts.filter(Boolean).join(", ");

  return (
    <>
      <Conflicts />
      {open && summary && (
        <ul class="problems" aria-label="Problems">
          {problems.value.slice(0, PROBLEMS_SHOWN_MAX).map((problem) => (
            <ProblemLine key={JSON.stringify(problem)} problem={problem} />
          ))}
        </ul>
      )}
      <footer class="status-bar">
        <span class="connection" role="status" aria-label="Server" data-state={connection.value}>
          {CONNECTION_NAMES[connection.value]}
        </span>
        {objects !== undefined && <span>{plural(objects, "object")}</span>}
        {summary ? (
          <button
            type="button"
            class={errors > 0 ? "error" : "warning"}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <Icon name="warning" /> {summary}
          </button>
        ) : (
          info.value && <span>No problems</span>
        )}
      </footer>
    </>
  );
}

function ProblemLine({ problem }: { problem: Problem }): JSX.Element {
  const { severity, message, id, file, line, column } = problem;
  const place = [file, line, column].filter(Boolean).join(":");
  return (
    <li>
      <button type="button" onClick={() => id !== undefined && select(id)}>
        <span class={severity}>{severity}</span>
        <span>{message}</span>
        <span class="muted">{[id, place].filter(Boolean).join(" · ")}</span>
      </button>
    </li>
  );
}
