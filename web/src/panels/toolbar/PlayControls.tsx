import type { JSX } from "preact";
import { inControl } from "../../state/connection";
import { stopAndOffer } from "../../state/leftovers";
import { attempt } from "../../state/notices";
import { control, playState, tick } from "../../state/play";
import { selection } from "../../state/selection";
import { goTo, playhead, replaying, timeline } from "../../state/timeline";
import { IconButton } from "../../ui/Icon";
import { addShortcuts } from "../../ui/shortcuts";

const STATE_NAMES = { stopped: "Stopped", playing: "Playing", paused: "Paused" };

const playOrPause = (): void => control(playState.peek() === "playing" ? "pause" : "start");
const stepBack = (): void => goTo(playhead.peek() - 1);

function stop(): void {
  if (replaying.peek()) control("stop");
  else if (playState.peek() !== "stopped") attempt("stop", stopAndOffer(selection.peek()));
}

addShortcuts("Time", [
  { keys: ["Ctrl+P"], does: "Play or pause", run: playOrPause, whileTyping: true },
  { keys: ["Ctrl+."], does: "Step", run: () => control("step"), whileTyping: true },
  { keys: ["Ctrl+,"], does: "Step back", run: stepBack, whileTyping: true },
]);

export function PlayControls(): JSX.Element {
  const state = playState.value;
  const locked = !inControl.value;
  const playing = state === "playing";
  return (
    <div>
      <div class="play-buttons" role="toolbar" aria-label="Time">
        <IconButton
          icon="stepBack"
          label="Step back"
          disabled={locked || timeline.value.position === timeline.value.start}
          onClick={stepBack}
        />
        <IconButton
          icon={playing ? "pause" : "play"}
          label={playing ? "Pause" : "Play"}
          disabled={locked}
          onClick={playOrPause}
        />
        <IconButton icon="step" label="Step" disabled={locked} onClick={() => control("step")} />
        <IconButton
          icon="stop"
          label={replaying.value ? "Stop, and go to the start" : "Stop"}
          disabled={locked || state === "stopped"}
          onClick={stop}
        />
      </div>
      <span class="play-state" data-state={state}>
        <b>{STATE_NAMES[state]}</b> <span class="muted">tick {tick}</span>
      </span>
    </div>
  );
}
