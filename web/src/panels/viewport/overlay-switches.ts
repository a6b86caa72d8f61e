// The overlays that the server's modules can draw, and which of them are switched on.
import { computed, signal } from "@preact/signals";
import { client } from "../../state/connection";
import { reportRead } from "../../state/notices";
import { onScene } from "../../state/scene";
import { isShown } from "../../state/tools";

/** Whether each starts on, by title; null until the server has said. */
export const overlayDefaults = signal<ReadonlyMap<string, boolean> | null>(null);

/** As JSON, so that it changes only when the list does. */
export const shownOverlays = computed(() => {
  if (!overlayDefaults.value) return null;
  const shown = [...overlayDefaults.value].filter(([title, initial]) => isShown(title, initial));
  return JSON.stringify(shown.map(([title]) => title));
});

/** Whether the user has switched one on, as against its starting so. */
export function overlayAskedFor(): boolean {
  return [...(overlayDefaults.peek()?.keys() ?? [])].some((title) => isShown(title, false));
}

async function load(): Promise<void> {
  const { overlays } = await client.call("viewport.overlays");
  overlayDefaults.value = new Map(overlays.map(({ title, shown }) => [title, shown]));
}

// The reload of a module comes as an edit with no operations.
onScene((event) => {
  const reloaded = event.kind === "edited" && event.ops.length === 0;
  if (event.kind === "connected" || reloaded) load().catch(reportRead);
});
