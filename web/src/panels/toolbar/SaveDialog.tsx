import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../lib/text";
import { askingForPath, info, save } from "../../state/scene";

export function SaveDialog(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const source = info.peek()?.path.split("/").pop() ?? "";
  const [path, setPath] = useState(`${source.replace(/\.[^.]*$/, "")}.scene.json`);
  const [refusal, setRefusal] = useState<string | null>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const close = (): void => {
    askingForPath.value = false;
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    save(path).then(close, (error) => setRefusal(messageOf(error)));
  };

  return (
    <dialog ref={dialog} aria-label="Save as a scene" onClose={close}>
      <form onSubmit={submit}>
        <h2>Save as a scene</h2>
        <p class="muted">
          {source} is never written to. Your edits go into a scene file, at this path from its
          folder.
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
            Save
          </button>
        </footer>
      </form>
    </dialog>
  );
}
