import type { Row } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../lib/text";
import { showPanel } from "../../state/layout";
import { transact } from "../../state/scene";
import { Dialog } from "../../ui/Dialog";

export function MakePrefabDialog({ row, close }: { row: Row; close(): void }): JSX.Element {
  const stem =
    row.name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "prefab";
  const [path, setPath] = useState(`${stem}.scene.json`);
  const [refusal, setRefusal] = useState<string | null>(null);
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const prefab = path.trim().replace(/(\.scene)?(\.json)?$/, ".scene.json");
    try {
      await transact([{ op: "makePrefab", id: row.id, prefab }], { label: "Make a prefab" });
      close();
      showPanel("Project");
    } catch (error) {
      setRefusal(messageOf(error));
    }
  };
  return (
    <Dialog title="Make a prefab" onClose={close}>
      <form onSubmit={submit}>
        <p class="muted">
          <bdi>{row.name}</bdi> and its children move to this file, and an instance takes their
          place. The file is written when you save.
        </p>
        <input
          type="text"
          aria-label="Path"
          required
          value={path}
          onInput={({ currentTarget }) => setPath(currentTarget.value)}
        />
        {refusal && (
          <p class="error" role="alert">
            {refusal}
          </p>
        )}
        <footer>
          <button type="button" class="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class="button primary">
            Make it
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
