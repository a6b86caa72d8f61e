import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { spellPath } from "../../lib/json-path";
import { round } from "../../lib/numbers";
import { TICKS_PER_SECOND } from "../../lib/units";
import { tick } from "../../state/play";
import { type Plot, type Sample, togglePlot } from "../../state/plots";
import { theme, themeColor } from "../../state/theme";
import { IconButton } from "../../ui/Icon";
import { ObjectLink } from "../common/parts";

const WINDOW_SECONDS = 10;
const AXIS_COLORS = ["x", "y", "z", "muted"];
const FONT = "10.5px system-ui, sans-serif";

const colorsFor = (width: number): string[] =>
  width === 1 ? ["accent"] : AXIS_COLORS.slice(0, width);

/** Those in view. The server sends only changes, so the last value is drawn on until `now`. */
function pointsOf(samples: Sample[], now: number): Sample[] {
  const from = now - WINDOW_SECONDS * TICKS_PER_SECOND;
  const points = samples.filter((_, at) => (samples[at + 1]?.tick ?? now) >= from);
  const last = points.at(-1);
  return last && last.tick < now ? [...points, { ...last, tick: now }] : points;
}

function optionsFor(width: number, onCursor: (index: number | null) => void): uPlot.Options {
  const axis = {
    stroke: themeColor("muted"),
    font: FONT,
    grid: { stroke: themeColor("line"), width: 1 },
    ticks: { show: false },
  };
  const seconds = (_: uPlot, splits: number[]): string[] => splits.map((at) => `${at} s`);
  return {
    width: 0,
    height: 0,
    padding: [6, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    scales: {
      x: {
        time: false,
        range: (_, __, last) => [
          Math.max(0, last - WINDOW_SECONDS),
          Math.max(last, WINDOW_SECONDS),
        ],
      },
    },
    axes: [
      { ...axis, size: 20, gap: 3, values: seconds },
      { ...axis, size: 46, gap: 4, space: 22 },
    ],
    series: [
      {},
      ...colorsFor(width).map((color) => ({
        stroke: themeColor(color),
        width: 1.5,
        points: { show: false },
      })),
    ],
    hooks: { setCursor: [({ cursor }) => onCursor(cursor.idx ?? null)] },
  };
}

/** Draws into `element` until the function that it returns is called. */
function draw(
  plot: Plot,
  width: number,
  element: HTMLElement,
  point: (sample: Sample | undefined) => void,
): () => void {
  let points: Sample[] = [];
  const options = optionsFor(width, (at) => point(at === null ? undefined : points[at]));
  const chart = new uPlot(options, undefined, element);
  const observer = new ResizeObserver(() =>
    chart.setSize({ width: element.clientWidth, height: element.clientHeight }),
  );
  observer.observe(element);
  const stop = effect(() => {
    void plot.version.value;
    points = pointsOf(plot.samples, Math.max(tick.value, plot.samples.at(-1)?.tick ?? 0));
    const series = colorsFor(width).map((_, at) => points.map(({ values }) => values[at] ?? null));
    chart.setData([points.map((sample) => sample.tick / TICKS_PER_SECOND), ...series]);
    element.dataset.points = String(points.length);
  });
  return () => {
    stop();
    observer.disconnect();
    chart.destroy();
  };
}

export function Chart({ plot }: { plot: Plot }): JSX.Element {
  const area = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<Sample | undefined>(undefined);
  const widest = useRef(1);
  void plot.version.value;
  const values = (pointed ?? plot.samples.at(-1))?.values ?? [];
  widest.current = Math.max(widest.current, values.length);
  const width = widest.current;
  useEffect(
    () => (area.current ? draw(plot, width, area.current, setPointed) : undefined),
    [plot, width, theme.value],
  );

  const field = spellPath(plot.path);
  return (
    <figure class="plot" aria-label={`Plot of ${field}`}>
      <figcaption>
        <ObjectLink id={plot.guid} name={plot.name.value || plot.guid} />
        <span class="clip">{field}</span>
        <output aria-live="off">
          {values.map((value, at) => (
            <span key={at} style={{ color: `var(--${colorsFor(width)[at]})` }}>
              {round(value, 3)}{" "}
            </span>
          ))}
          {values.length === 0 && <span class="muted">absent</span>}
        </output>
        <IconButton
          icon="close"
          label={`Stop plotting ${field}`}
          onClick={() => togglePlot(plot.guid, plot.path)}
        />
      </figcaption>
      <div ref={area} class="plot-area" />
    </figure>
  );
}
