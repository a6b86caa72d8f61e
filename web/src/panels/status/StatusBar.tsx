import type { JSX } from "preact";
import { plural } from "../../lib/text";
import { conflicts } from "../../state/conflicts";
import { connection } from "../../state/connection";
import { showPanel } from "../../state/layout";
import { recordingTo } from "../../state/recordings";
import { info } from "../../state/scene";
import { showChanges } from "../../state/views";
import { Icon } from "../../ui/Icon";
import { SignOut } from "../access/Access";
import "./status.css";

const CONNECTION_NAMES = {
  connecting: "Connecting…",
  connected: "Connected",
  disconnected: "Disconnected",
};

export function StatusBar(): JSX.Element {
  const clashes = conflicts.value?.total ?? 0;
  const { errors = 0, warnings = 0, objects } = info.value ?? {};
  const counts = [
    errors > 0 && plural(errors, "error"),
    warnings > 0 && plural(warnings, "warning"),
  ];
  const summary = counts.filter(Boolean).join(", ");

  return (
    <footer class="status-bar">
      <span class="connection" role="status" aria-label="Server" data-state={connection.value}>
        {CONNECTION_NAMES[connection.value]}
      </span>
      {objects !== undefined && <span>{plural(objects, "object")}</span>}
      {summary ? (
        <button
          type="button"
          class={errors > 0 ? "error" : "warning"}
          onClick={() => showPanel("Problems")}
        >
          <Icon name="warning" /> {summary}
        </button>
      ) : (
        info.value && <span>No problems</span>
      )}
      {clashes > 0 && (
        <button type="button" class="warning" onClick={() => showChanges("Conflicts")}>
          <Icon name="branch" /> {plural(clashes, "conflict")}
        </button>
      )}
      {recordingTo.value && <span class="clip error">Recording to {recordingTo.value}</span>}
      <SignOut />
    </footer>
  );
}
