import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { spellTicks } from "../../lib/units";
import { inControl } from "../../state/connection";
import { attempt } from "../../state/notices";
import { recordingTo, toggleRecording } from "../../state/recordings";
import { playhead, replaying, setSpeed, speed } from "../../state/timeline";
import { IconButton } from "../../ui/Icon";
import { Banner } from "./Banner";
import { RecordingsDialog } from "./RecordingsDialog";
import { Track } from "./Track";
import "./timeline.css";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

export function Timeline(): JSX.Element {
  const [listing, setListing] = useState(false);
  const locked = !inControl.value;
  const recording = recordingTo.value !== undefined;
  const speeds = [...new Set([...SPEEDS, speed.value])].sort((a, b) => a - b);
  return (
    <section class="timeline" aria-label="Timeline" data-recording={recording}>
      <Banner />
      <Clock />
      <Track />
      <select
        aria-label="Speed of time"
        title="Speed"
        value={speed.value}
        disabled={locked}
        onChange={({ currentTarget }) => setSpeed(Number(currentTarget.value))}
      >
        {speeds.map((choice) => (
          <option key={choice} value={choice}>
            {choice}×
          </option>
        ))}
      </select>
      <IconButton
        icon="record"
        label={recording ? "Stop recording" : "Record"}
        disabled={locked || (replaying.value && !recording)}
        onClick={() => attempt("record", toggleRecording())}
      />
      <IconButton
        icon="file"
        label="Recordings"
        disabled={locked}
        onClick={() => setListing(true)}
      />
      {listing && <RecordingsDialog onClose={() => setListing(false)} />}
    </section>
  );
}

function Clock(): JSX.Element {
  return (
    <span class="timeline-clock" title="Time played; unlike the tick, Stop does not reset it">
      {spellTicks(playhead.value, true)}
    </span>
  );
}
