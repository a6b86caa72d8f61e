import { ErrorCode } from "@livelink/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../lib/text";
import { hasCode } from "../../state/notices";
import { askingForPath, info, save } from "../../state/scene";
import { Dialog } from "../../ui/Dialog";
import { Alert } from "../common/parts";

export function SaveDialog(): JSX.Element {
  const source = info.peek()?.path.split("/").pop() ?? "";
  const imported = info.peek()?.imported ?? false;
  const stem = source.replace(/(\.scene)?\.[^.]*$/, "");
  const [path, setPath] = useState(`${stem}${imported ? "" : "-copy"}.scene.json`);
  const [refusal, setRefusal] = useState<string | null>(null);
  // The path that was refused for having a file already. Saving there again replaces it.
  const [taken, setTaken] = useState<string | null>(null);

  const close = (): void => {
    askingForPath.value = false;
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    save(path, path === taken).then(close, (error) => {
      setRefusal(messageOf(error));
      setTaken(hasCode(error, ErrorCode.conflict) ? path : null);
    });
  };

  return (
    <Dialog title={imported ? "Save as a scene" : "Save a copy"} onClose={close}>
      <form onSubmit={submit}>
        <p class="muted">
          {imported
            ? `${source} is never written to. Your edits go into a scene file, at this path from its folder.`
            : `The scene as it is at this moment goes to this path, from the folder of ${source}.`}
        </p>
        <input
          type="text"
          aria-label="Path"
          required
          value={path}
          onInput={({ currentTarget }) => setPath(currentTarget.value)}
        />
        <Alert reason={refusal} />
        <footer>
          <button type="button" class="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class="button primary">
            {path === taken ? "Replace" : "Save"}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
