import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../lib/text";
import { client } from "../../state/connection";
import { Dialog } from "../../ui/Dialog";
import { Alert } from "../common/parts";

export function DiscardDialog({ onClose }: { onClose(): void }): JSX.Element {
  const [refusal, setRefusal] = useState<string | null>(null);
  const discard = (): void =>
    void client.call("scene.discard", {}).then(onClose, (error) => setRefusal(messageOf(error)));
  return (
    <Dialog title="Discard the unsaved changes?" onClose={onClose}>
      <p class="muted">
        The scene is opened again as its files have it. Everyone’s unsaved edits go, and this cannot
        be undone.
      </p>
      <Alert reason={refusal} />
      <footer>
        <button type="button" class="button primary" onClick={onClose}>
          Keep them
        </button>
        <button type="button" class="button error" onClick={discard}>
          Discard them
        </button>
      </footer>
    </Dialog>
  );
}
