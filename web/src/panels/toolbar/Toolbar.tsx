import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { readOnly } from "../../state/access";
import { inControl } from "../../state/connection";
import { stacks } from "../../state/history";
import { attempt } from "../../state/notices";
import { unsaved } from "../../state/play";
import { askingForPath, info, save } from "../../state/scene";
import { replaying, source } from "../../state/timeline";
import { takeBack } from "../../state/undo";
import { showChanges } from "../../state/views";
import { IconButton } from "../../ui/Icon";
import { ReadOnlyBadge } from "../access/Access";
import { People } from "./People";
import { PlayControls } from "./PlayControls";
import { SaveDialog } from "./SaveDialog";
import "./toolbar.css";

export function Toolbar(): JSX.Element {
  const path = info.value?.path ?? "";
  const title = `${unsaved.value ? "• " : ""}${path && `${path} · `}${readOnly.value ? "read-only · " : ""}livelink`;
  useEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <header class="toolbar">
      <div>
        <img src="icon.svg" alt="" width={18} height={18} />
        <h1>livelink</h1>
        <span class="clip muted">{path}</span>
        <span class="undo-buttons">
          <TakeBack verb="undo" name="Undo" />
          <TakeBack verb="redo" name="Redo" />
        </span>
      </div>
      <PlayControls />
      <div class="toolbar-end">
        <People />
        <Saving />
        {readOnly.value && <ReadOnlyBadge />}
      </div>
      {askingForPath.value && <SaveDialog />}
    </header>
  );
}

function TakeBack({ verb, name }: { verb: "undo" | "redo"; name: string }): JSX.Element {
  const { steps, label } = stacks.value[verb];
  return (
    <IconButton
      icon={verb}
      label={label === undefined ? name : `${name} “${label}”`}
      disabled={steps === 0 || replaying.value || !inControl.value}
      onClick={() => attempt(verb, takeBack(verb))}
    />
  );
}

/** A scene out of a recording is not the one in the files, so only a copy of it can be saved. */
function Saving(): JSX.Element {
  const live = source.value === "live";
  const ask = (): void => {
    askingForPath.value = true;
  };
  return (
    <>
      <span class="file-state muted" role="status" aria-label="File">
        {live && unsaved.value ? (
          <button
            type="button"
            class="warning"
            title="Show them"
            onClick={() => showChanges("Unsaved")}
          >
            Unsaved changes
          </button>
        ) : (
          live && info.value && (info.value.imported ? "Imported" : "Saved")
        )}
      </span>
      <button
        type="button"
        class={live && unsaved.value ? "button primary" : "button"}
        title={live ? "Ctrl+S" : undefined}
        disabled={!inControl.value}
        onClick={live ? () => attempt("save", save()) : ask}
      >
        {!live ? "Save a copy…" : info.value?.imported ? "Save as…" : "Save"}
      </button>
    </>
  );
}
