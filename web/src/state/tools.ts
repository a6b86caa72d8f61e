// How the viewport is being used.
import { signal } from "@preact/signals";

export type Tool = "translate" | "rotate" | "scale";

export const tool = signal<Tool>("translate");
/** Counts requests to frame the selection. */
export const frameRequests = signal(0);

export function requestFrame(): void {
  frameRequests.value++;
}
