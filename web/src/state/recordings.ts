// Recordings as files: making, listing, downloading and opening them.
import type { DescribedMethods } from "@livelink/client";
import { computed } from "@preact/signals";
import { client } from "./connection";
import { notify } from "./notices";
import { info } from "./scene";
import { timeline } from "./timeline";

export type Recording = DescribedMethods["record.list"][1]["recordings"][number];

/** A request holds 32 MiB, and the text grows as it is quoted. */
const UPLOAD_MIB_MAX = 24;

/** The file that is being written, if any. */
export const recordingTo = computed(() => timeline.value.recording);

export async function listRecordings(): Promise<Recording[]> {
  const { recordings } = await client.call("record.list", {});
  return recordings.sort((a, b) => b.modified - a.modified || b.path.localeCompare(a.path));
}

/** Named for the scene and the local time, and never that of a recording that exists. */
async function freshPath(): Promise<string> {
  const scene = info.peek()?.path.split("/").pop()?.split(".")[0] || "session";
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  const stem = `recordings/${scene}-${local.toISOString().slice(0, 19).replace(/[T:]/g, "-")}`;
  const taken = new Set((await listRecordings()).map(({ path }) => path));
  let path = `${stem}.jsonl`;
  for (let copy = 2; taken.has(path); copy++) path = `${stem}-${copy}.jsonl`;
  return path;
}

export async function toggleRecording(): Promise<void> {
  if (recordingTo.peek() === undefined) {
    await client.call("record.start", { path: await freshPath() });
  } else {
    notify("info", `Recorded ${(await client.call("record.stop", {})).path}`);
  }
}

export async function saveRecentPast(): Promise<void> {
  await client.call("record.save", { path: await freshPath() });
}

export async function openRecording(from: Recording | File): Promise<void> {
  if (from instanceof File && from.size > UPLOAD_MIB_MAX << 20) {
    throw new Error(`it is over ${UPLOAD_MIB_MAX} MiB; copy it to the scene’s “recordings” folder`);
  }
  const params = from instanceof File ? { text: await from.text() } : { path: from.path };
  const { cut } = await client.call("playback.open", params);
  if (cut) notify("info", "This recording is cut off; it plays up to the cut");
}
