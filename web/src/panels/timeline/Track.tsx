import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { plural } from "../../lib/text";
import { spellTicks, TICKS_PER_SECOND } from "../../lib/units";
import { colorOf, nameOf } from "../../state/presence";
import { goTo, type Mark, marks, playhead, replaying, timeline } from "../../state/timeline";
import { addShortcuts } from "../../ui/shortcuts";

const RULER_SECONDS = [2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const RULER_STEPS_MAX = 6;
const SPAN_TICKS_MIN = 10 * TICKS_PER_SECOND;
/** An author's marks that fall in one of this many columns are drawn as one. */
const COLUMNS = 80;
const LANES = 3;
const LANE_PIXELS = 7;

addShortcuts("Timeline", [
  { keys: ["←", "→"], does: "A tick back or on; with Shift, a second" },
  { keys: ["PageUp", "PageDown"], does: "The edit before or after" },
  { keys: ["Home", "End"], does: "The start or the end" },
]);

/** What the track's width stands for. A live one grows in jumps, so that its marks hold still. */
interface Scale {
  start: number;
  span: number;
  step: number;
}

function measure(): Scale {
  const { start, end, source } = timeline.value;
  const length = Math.max(end - start, source === "recording" ? 1 : SPAN_TICKS_MIN);
  const needed = length / TICKS_PER_SECOND / RULER_STEPS_MAX;
  const seconds = RULER_SECONDS.find((choice) => choice >= needed) ?? Math.ceil(needed);
  const step = seconds * TICKS_PER_SECOND;
  return { start, step, span: source === "recording" ? length : Math.ceil(length / step) * step };
}

const percent = ({ start, span }: Scale, position: number): string =>
  `${((position - start) / span) * 100}%`;

function targetOf({ key, shiftKey }: KeyboardEvent): number | undefined {
  const at = playhead.peek();
  const { start, end } = timeline.peek();
  const stride = shiftKey ? TICKS_PER_SECOND : 1;
  const edits = marks.peek().map(({ position }) => position);
  return {
    ArrowLeft: at - stride,
    ArrowRight: at + stride,
    PageUp: Math.max(start, ...edits.filter((position) => position < at)),
    PageDown: Math.min(end, ...edits.filter((position) => position > at)),
    Home: start,
    End: end,
  }[key];
}

export function Track(): JSX.Element {
  const { start, end } = timeline.value;
  const scale = measure();
  // As text, so that the ruler and the marks are drawn again only when it has changed.
  const stable = useComputed(() => JSON.stringify(measure())).value;
  const dragging = useRef(false);
  const scrub = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    goTo(start + ((clientX - left) / width) * scale.span);
  };

  return (
    <div class="track" data-replaying={replaying.value}>
      <div
        class="track-slider"
        role="slider"
        tabIndex={0}
        aria-label="Moment"
        aria-valuemin={start}
        aria-valuemax={end}
        aria-valuenow={playhead.value}
        aria-valuetext={spellTicks(playhead.value, true)}
        aria-disabled={start === end}
        title={start === end ? "There is no past to look back at yet" : undefined}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          dragging.current = true;
          scrub(event);
        }}
        onPointerMove={(event) => dragging.current && scrub(event)}
        onLostPointerCapture={() => {
          dragging.current = false;
        }}
        onKeyDown={(event) => {
          const target = targetOf(event);
          if (target === undefined) return;
          event.preventDefault();
          goTo(target);
        }}
      >
        <div class="track-kept" style={{ width: percent(scale, end) }} />
        <Ruler scale={stable} />
        <div class="track-head" style={{ left: percent(scale, playhead.value) }} />
      </div>
      <Marks scale={stable} />
    </div>
  );
}

function Ruler(props: { scale: string }): JSX.Element {
  const scale: Scale = JSON.parse(props.scale);
  const { start, span, step } = scale;
  const positions: number[] = [];
  for (let at = Math.ceil(start / step) * step; at < start + span * 0.93; at += step) {
    positions.push(at);
  }
  return (
    <>
      {positions.map((at) => (
        <span key={at} class="track-time" style={{ left: percent(scale, at) }}>
          {spellTicks(at)}
        </span>
      ))}
    </>
  );
}

function describe([latest, ...earlier]: [Mark, ...Mark[]]): string {
  const what = { undo: "undo", redo: "redo" }[latest.origin ?? ""] ?? latest.label ?? "1 edit";
  const all = earlier.length > 0 ? plural(earlier.length + 1, "edit") : what;
  return `${nameOf(latest.author)}: ${all} at ${spellTicks(latest.position, true)}`;
}

/** Authors take the lanes in turn, so that edits made at one moment do not hide each other. */
function Marks(props: { scale: string }): JSX.Element {
  const scale: Scale = JSON.parse(props.scale);
  const shown = marks.value.filter(
    ({ position }) => position >= scale.start && position <= scale.start + scale.span,
  );
  const authors = [...new Set(shown.map(({ author }) => author).reverse())];
  const clusters = new Map<string, [Mark, ...Mark[]]>();
  for (const mark of shown) {
    const column = Math.floor(((mark.position - scale.start) / scale.span) * COLUMNS);
    const key = `${column} ${mark.author}`;
    if (!clusters.get(key)?.push(mark)) clusters.set(key, [mark]);
  }
  return (
    <div class="track-marks">
      {[...clusters].map(([key, cluster]) => {
        const { author, position } = cluster[0];
        const top = `${(authors.indexOf(author) % LANES) * LANE_PIXELS}px`;
        return (
          <button
            key={key}
            type="button"
            tabIndex={-1}
            title={describe(cluster)}
            aria-label={describe(cluster)}
            style={{ left: percent(scale, position), top, background: colorOf(author) }}
            onClick={() => goTo(position)}
          />
        );
      })}
    </div>
  );
}
