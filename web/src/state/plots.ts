// Numbers of the live world, followed over time. They are sampled whether or not they are in view.
import type { Json, Subscription, WorldChanged } from "@livelink/client";
import { signal } from "@preact/signals";
import { segmentsOf, valueAt } from "../lib/json-path";
import { client } from "./connection";
import { showPanel } from "./layout";
import { notify, reportRead } from "./notices";
import { tick } from "./play";
import { onScene } from "./scene";
import { replaying } from "./timeline";

const PLOTS_MAX = 12;
const SAMPLES_PER_SECOND = 30;
const SAMPLES_MAX = 3600;
const SERIES_MAX = 4;
/** No word of a value while this many ticks are reported means that it stood still. */
const STILL_TICKS = 20;

/** The last two ticks that the server has reported. */
let reported = [0, 0];
tick.subscribe((now) => {
  reported = [reported[1] ?? 0, now];
});

export interface Sample {
  tick: number;
  /** One for a number, and one for each axis of a vector. None while the field is not there. */
  values: number[];
}

export class Plot {
  readonly name = signal("");
  /** Rises with each change to `samples`. */
  readonly version = signal(0);
  readonly #live: Sample[] = [];
  readonly #replayed: Sample[] = [];
  #revision = 0;
  readonly #subscription: Subscription;

  constructor(
    readonly guid: string,
    /** A JSON Pointer into the entity. */
    readonly path: string,
  ) {
    const components = segmentsOf(path).slice(1, 2);
    const filter = { entities: [guid], components, includeDisabled: true, includePrefab: true };
    this.#subscription = client.subscribe(
      "world.subscribe",
      { ...filter, rate: SAMPLES_PER_SECOND },
      {
        // One component is followed, so an update holds all that there is of it.
        event: ({ tick, revision, created, updated }) => {
          const entity = created[0] ?? updated[0];
          if (entity?.name !== undefined) this.name.value = entity.name;
          if (updated[0] && isRenameAlone(updated[0])) return;
          this.#holdUntil(tick, revision);
          this.#add({ tick, values: numbersIn(valueAt(entity, path)) });
        },
        error: reportRead,
      },
    );
  }

  /** Looking back leaves the live curve as it is. */
  get samples(): Sample[] {
    return replaying.value ? this.#replayed : this.#live;
  }

  forgetReplay(): void {
    this.#replayed.length = 0;
  }

  close(): void {
    this.#subscription.close();
  }

  /** The server sends only changes, so a value that rested would otherwise be drawn as a slope. */
  #holdUntil(now: number, revision: number): void {
    const last = this.samples.at(-1);
    const edited = revision !== this.#revision && reported.includes(now);
    const still = edited ? now - 1 : Math.max(...reported.filter((at) => at < now));
    this.#revision = revision;
    if (last && still - last.tick > STILL_TICKS) this.#add({ ...last, tick: still });
  }

  /** When time goes back, what lay ahead of it is forgotten. */
  #add(sample: Sample): void {
    while ((this.samples.at(-1)?.tick ?? -1) >= sample.tick) this.samples.pop();
    if (this.samples.push(sample) > SAMPLES_MAX) this.samples.shift();
    this.version.value++;
  }
}

function isRenameAlone({ components, removed }: WorldChanged["updated"][number]): boolean {
  return removed.length === 0 && Object.keys(components).length === 0;
}

/** What can be plotted of a value. 64-bit integers arrive as strings of digits. */
export function numbersIn(value: Json | undefined): number[] {
  const items = Array.isArray(value) ? value : [value];
  const numeric = (item: Json | undefined): boolean =>
    typeof item === "number" || (typeof item === "string" && /^-?\d+$/.test(item));
  return items.length <= SERIES_MAX && items.every(numeric) ? items.map(Number) : [];
}

export const plots = signal<readonly Plot[]>([]);

const find = (guid: string, path: string): Plot | undefined =>
  plots.value.find((plot) => plot.guid === guid && plot.path === path);

export function isPlotted(guid: string, path: string): boolean {
  return find(guid, path) !== undefined;
}

/** `path` leads into the live entity, to a number or a vector. */
export function togglePlot(guid: string, path: string): void {
  const plot = find(guid, path);
  if (plot) {
    plot.close();
    plots.value = plots.value.filter((other) => other !== plot);
  } else if (plots.value.length === PLOTS_MAX) {
    notify("error", `At most ${PLOTS_MAX} fields can be plotted at once`);
  } else {
    plots.value = [...plots.value, new Plot(guid, path)];
    showPanel("Plots");
  }
}

replaying.subscribe((now) => {
  if (!now) for (const plot of plots.peek()) plot.forgetReplay();
});

onScene(({ kind }) => {
  if (kind !== "opened") return;
  for (const plot of plots.peek()) plot.close();
  plots.value = [];
});
