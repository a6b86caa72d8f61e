// What the viewer hears: each voice's level, and a switch that plays it all.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { spellCount } from "../../lib/units";
import { playState } from "../../state/play";
import { Sheet } from "../common/parts";
import { failures, listen, listening, mix, outputPeaks, shown } from "./listening";
import { type Ears, idOf, type Mix, type Voice } from "./mix";
import "./sound.css";

const FLOOR_DB = -60;
const REDRAW_MS = 66;
const KINDS = { field: "Field", traffic: "Traffic", flyBy: "Fly-by", music: "Music" };

export const soundBadge = (): string | undefined => (listening.value ? "on" : undefined);

export function Sound(): JSX.Element {
  // Mixes come faster than anyone can read them.
  const [{ now, peaks }, setReading] = useState(read);
  useEffect(() => {
    shown.value = true;
    const timer = setInterval(() => setReading(read), REDRAW_MS);
    return () => {
      shown.value = false;
      clearInterval(timer);
    };
  }, []);

  const on = listening.value;
  const bar = (
    <>
      <button type="button" class="button" onClick={() => listen(!on)}>
        {on ? "Mute" : "Listen"}
      </button>
      {on && <Meters name="Output" levels={peaks} />}
      <span class="muted to-end">{remarkOn(now)}</span>
    </>
  );
  return (
    <Sheet bar={bar}>
      {now?.voices.length ? <Voices voices={now.voices} /> : <p class="empty">{whySilent(now)}</p>}
    </Sheet>
  );
}

interface Reading {
  now: Mix | null;
  peaks: Ears;
}

function read(last?: Reading): Reading {
  const [now, peaks] = [mix.peek(), outputPeaks()];
  return last && last.now === now && String(last.peaks) === String(peaks) ? last : { now, peaks };
}

function remarkOn(now: Mix | null): string {
  if (!now) return "";
  if (now.dropped > 0) return `${spellCount(now.dropped)} more voices are left out`;
  return now.listener ? "" : "With no viewer, only music is heard";
}

function whySilent(now: Mix | null): string {
  if (now) return "Nothing is within earshot.";
  return playState.value === "stopped"
    ? "Play the game to hear it."
    : "The scene has no SoundEmitter, TrafficSoundSettings or MusicSettings.";
}

function Voices({ voices }: { voices: Voice[] }): JSX.Element {
  // Fly-bys come and go, so they are last, where they move no other row.
  const inOrder = [...voices].sort(
    (a, b) => Number(a.kind === "flyBy") - Number(b.kind === "flyBy"),
  );
  return (
    <table class="listing voices" aria-label="Voices">
      <thead>
        <tr>
          <th class="amount">Voice</th>
          <th>Clip</th>
          <th class="amount">Sources</th>
          <th class="amount">Left and right</th>
        </tr>
      </thead>
      <tbody>
        {inOrder.map((voice) => (
          <Line key={idOf(voice)} voice={voice} />
        ))}
      </tbody>
    </table>
  );
}

function Line({ voice }: { voice: Voice }): JSX.Element {
  const { kind, key, clip, sources, gain, muffled, pitch, delay } = voice;
  const failure = failures.value[clip];
  const lag = `${delay < 0 ? "left" : "right"} ${Math.abs(delay * 1000).toFixed(1)} ms late`;
  return (
    <tr>
      <td class="amount muted">{kind === "music" ? `Music ${key}` : KINDS[kind]}</td>
      <td class="voice-clip">
        <span class="clip" title={failure ?? clip}>
          {clip} {failure && <span class="error">{failure}</span>}
          {kind === "flyBy" && <span class="muted">{`pitch ${pitch.toFixed(2)}, ${lag}`}</span>}
        </span>
      </td>
      <td class="amount">{sources > 0 && spellCount(sources)}</td>
      <td class="amount">
        <Meters name={clip} levels={[gain[0] + muffled[0], gain[1] + muffled[1]]} />
      </td>
    </tr>
  );
}

function Meters({ name, levels }: { name: string; levels: Ears }): JSX.Element {
  const decibels = levels.map((level) => Math.max(FLOOR_DB, 20 * Math.log10(level)));
  const loudest = Math.max(...decibels);
  return (
    <span class="meters">
      <span>
        {["left", "right"].map((ear, index) => (
          <meter
            key={ear}
            aria-label={`${name} ${ear}`}
            min={FLOOR_DB}
            max={0}
            value={decibels[index]}
          />
        ))}
      </span>
      {loudest > FLOOR_DB ? `${Math.round(loudest)} dB` : <span class="muted">silent</span>}
    </span>
  );
}
