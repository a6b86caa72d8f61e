import type { JSX } from "preact";
import { connection } from "../../state/connection";
import { dismiss, notices } from "../../state/notices";
import { IconButton } from "../../ui/Icon";

export function Notices(): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {connection.value === "disconnected" && (
        <p class="notice warning">The server is not answering. Reconnecting…</p>
      )}
      {notices.value.map((notice) => (
        <p key={notice.text} class={`notice ${notice.kind}`}>
          <span>{notice.text}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(notice)} />
        </p>
      ))}
    </div>
  );
}
