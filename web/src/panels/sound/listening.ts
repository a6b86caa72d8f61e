// Following the server's mix, while the panel shows it or the speakers play it.
import { WorldMirror } from "@livelink/client";
import { effect, signal } from "@preact/signals";
import { messageOf } from "../../lib/text";
import { client } from "../../state/connection";
import { reportRead } from "../../state/notices";
import { playState } from "../../state/play";
import { assetUrl, onScene } from "../../state/scene";
import type { Ears, Mix } from "./mix";
import { Speakers } from "./speakers";
import { type Clip, decodeWav } from "./wav";

/** With no new mix for this long, the game has stalled or the connection is lost. */
const STALE_MS = 1000;
/** A longer step between two mixes is a seek. */
const STEP_TICKS_MAX = 120;

export const listening = signal(false);
export const shown = signal(false);
export const mix = signal<Mix | null>(null);
/** Why clips cannot be played, by their paths. */
export const failures = signal<Readonly<Record<string, string>>>({});

let speakers: Speakers | undefined;
let mirror: WorldMirror | undefined;
let watchdog: ReturnType<typeof setTimeout> | undefined;
/** An entry is empty while it loads, and if that failed. */
const clips = new Map<string, { clip?: Clip }>();

export function listen(on: boolean): void {
  speakers?.close();
  speakers = on ? new Speakers() : undefined;
  forgetClips();
  listening.value = on;
}

export function outputPeaks(): Ears {
  return speakers?.peaks() ?? [0, 0];
}

function forgetClips(): void {
  clips.clear();
  failures.value = {};
}

/** Whatever was loaded before plays on meanwhile. */
async function load(path: string): Promise<void> {
  const entry = { ...clips.get(path) };
  clips.set(path, entry);
  let failure: Record<string, string> = {};
  try {
    const response = await fetch(await assetUrl(path), { cache: "no-store" });
    if (!response.ok) throw new Error((await response.text()).trim());
    entry.clip = decodeWav(await response.arrayBuffer());
  } catch (error) {
    failure = { [path]: messageOf(error) };
  }
  if (clips.get(path) !== entry) return;
  const { [path]: _mended, ...others } = failures.value;
  failures.value = { ...others, ...failure };
}

function clipAt(path: string): Clip | undefined {
  if (!clips.has(path)) void load(path);
  return clips.get(path)?.clip;
}

function hear(next: Mix | null): void {
  const step = Number(next?.tick) - Number(mix.peek()?.tick);
  mix.value = next;
  if (!(step >= 0 && step <= STEP_TICKS_MAX)) speakers?.hush();
  if (!next || step === 0 || playState.peek() !== "playing") return;
  speakers?.play(next, clipAt);
  clearTimeout(watchdog);
  watchdog = setTimeout(() => speakers?.hush(), STALE_MS);
}

/** A clip is fetched as soon as it is declared, so that its first fly-by is not missed. */
function follow(guids: string[]): void {
  for (const guid of speakers ? guids : []) {
    const path = mirror?.entities.get(guid)?.components.Asset?.path;
    if (typeof path === "string") void load(path);
  }
  const holder = [...(mirror?.entities.values() ?? [])].find((it) => it.components.SoundMix);
  hear((holder?.components.SoundMix as Mix | undefined) ?? null);
}

effect(() => {
  const rate = listening.value ? 60 : shown.value ? 15 : 0;
  if (!rate) return;
  const any = ["SoundMix", "AudioClip"];
  mirror = new WorldMirror(
    client,
    { any, components: [...any, "Asset"], rate },
    follow,
    reportRead,
  );
  return () => mirror?.close();
});

effect(() => {
  if (playState.value !== "playing") speakers?.hush();
});

onScene((event) => {
  if (event.kind === "opened") forgetClips();
  else if (event.kind === "edited" && event.asset && clips.has(event.asset)) void load(event.asset);
});
