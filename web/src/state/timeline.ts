// The stretch of time that can be moved about in, and moving in it.
import type { DescribedMethods } from "@livelink/client";
import { computed, effect, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { author, client } from "./connection";
import { attempt, notify, reportRead } from "./notices";
import { onScene } from "./scene";

type Described = DescribedMethods["timeline.get"][1];
export type Timeline = Omit<Described, "marks" | "complete">;
export type Mark = Described["marks"][number];

declare module "@livelink/client" {
  interface Subscriptions {
    "timeline.subscribe": [Record<string, never>, Timeline];
  }
}

const MARKS_INTERVAL_MS = 300;

export const timeline = signal<Timeline>({
  source: "live",
  start: 0,
  end: 0,
  position: 0,
  speed: 1,
  waiting: 0,
});
export const source = computed(() => timeline.value.source);
export const speed = computed(() => timeline.value.speed);
export const waiting = computed(() => timeline.value.waiting);
/** The world is a replay, so nothing can be edited. */
export const replaying = computed(() => source.value === "past" || source.value === "recording");
export const marks = signal<readonly Mark[]>([]);

/** Where the user has asked to be, until the server is there. */
const wanted = signal<number | null>(null);
export const playhead = computed(() => wanted.value ?? timeline.value.position);

const travel = coalesce(async () => {
  const target = wanted.peek();
  if (target === null) return;
  if (replaying.peek()) {
    const { start, end } = timeline.peek();
    const position = Math.min(Math.max(target, start), end) - start;
    await Promise.all([client.call("play.pause", {}), client.call("playback.seek", { position })]);
  } else {
    await client.call("playback.open", { position: target });
  }
  if (wanted.peek() === target) wanted.value = null;
});

/** From a live session, this looks back at its past while it waits. */
export function goTo(position: number): void {
  const { start, end } = timeline.peek();
  if (start === end || (!replaying.peek() && wanted.peek() === null && position >= end)) return;
  wanted.value = Math.min(Math.max(Math.round(position), start), end);
  const forget = (error: unknown): never => {
    wanted.value = null;
    throw error;
  };
  attempt("go there", travel().catch(forget));
}

export function setSpeed(next: number): void {
  attempt("change the speed", client.call("play.speed", { speed: next }));
}

/** Each waits for a seek that is under way, which would otherwise land afterwards. */
export function branch(): void {
  attempt(
    "branch",
    travel().then(() => client.call("playback.branch", { author })),
  );
}

export function goBack(): void {
  attempt(
    "go back",
    travel().then(() => client.call("playback.close", {})),
  );
}

const refreshMarks = coalesce(async () => {
  marks.value = (await client.call("timeline.get", {})).marks;
  await new Promise((resolve) => setTimeout(resolve, MARKS_INTERVAL_MS));
});

client.subscribe(
  "timeline.subscribe",
  {},
  {
    event: (next) => {
      if (next.failure && timeline.peek().recording) {
        notify("error", `The recording has ended: ${next.failure}`);
      }
      timeline.value = next;
    },
    error: reportRead,
  },
);

// A replayed edit is marked already.
onScene(({ kind }) => {
  if (kind !== "edited" || !replaying.peek()) refreshMarks().catch(reportRead);
});
effect(() => {
  void source.value;
  refreshMarks().catch(reportRead);
});
