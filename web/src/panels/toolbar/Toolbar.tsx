import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { connection } from "../../state/connection";
import { attempt } from "../../state/notices";
import { control, playState, tick, unsaved } from "../../state/play";
import { askingForPath, info, save } from "../../state/scene";
import { IconButton } from "../../ui/Icon";
import { SaveDialog } from "./SaveDialog";
import "./toolbar.css";

const STATE_NAMES = { stopped: "Stopped", playing: "Playing", paused: "Paused" };

export function Toolbar(): JSX.Element {
  const path = info.value?.path ?? "";
  const title = `${unsaved.value ? "• " : ""}${path && `${path} · `}livelink`;
  useEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <header class="toolbar">
      <div>
        <img src="icon.svg" alt="" width={18} height={18} />
        <h1>livelink</h1>
        <span class="clip muted">{path}</span>
      </div>
      <PlayControls />
      <div class="toolbar-end">
        <span class={unsaved.value ? "warning" : "muted"} role="status" aria-label="File">
          {unsaved.value ? "Unsaved changes" : info.value?.imported ? "Imported" : path && "Saved"}
        </span>
        <button
          type="button"
          class={unsaved.value ? "button primary" : "button"}
          title="Ctrl+S"
          disabled={connection.value !== "connected"}
          onClick={() => attempt("save", save())}
        >
          {info.value?.imported ? "Save as…" : "Save"}
        </button>
      </div>
      {askingForPath.value && <SaveDialog />}
    </header>
  );
}

function PlayControls(): JSX.Element {
  const state = playState.value;
  const offline = connection.value !== "connected";
  const playing = state === "playing";
  return (
    <div>
      <div class="play-buttons" role="toolbar" aria-label="Time">
        <IconButton
          icon={playing ? "pause" : "play"}
          label={playing ? "Pause" : "Play"}
          disabled={offline}
          onClick={() => control(playing ? "pause" : "start")}
        />
        <IconButton icon="step" label="Step" disabled={offline} onClick={() => control("step")} />
        <IconButton
          icon="stop"
          label="Stop"
          disabled={offline || state === "stopped"}
          onClick={() => control("stop")}
        />
      </div>
      <span class="play-state" data-state={state}>
        <b>{STATE_NAMES[state]}</b> <span class="muted">tick {tick}</span>
      </span>
    </div>
  );
}
