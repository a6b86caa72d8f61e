// How the viewport is being used.
import { signal } from "@preact/signals";
import { preference } from "./preferences";

export type Tool = "translate" | "rotate" | "scale";

export const tool = signal<Tool>("translate");
/** Whether the gizmo lies along the object's own axes, and not the world's. */
export const localAxes = preference("local-axes", false);
export const snapping = preference("snapping", false);
/** In metres, degrees and fractions of the size. */
export const snapSteps = {
  translate: preference("snap-metres", 0.5),
  rotate: preference("snap-degrees", 15),
  scale: preference("snap-scale", 0.1),
};

/** The running world, or what Stop would make of it. */
export const viewedState = signal<"live" | "editing">("live");
/** An orthographic view of the XY plane. */
export const flatView = signal(false);
/** The titles of what has been switched off in the Show menu. */
export const hiddenInView = preference<string[]>("hidden-in-view", []);
/** Counts requests to frame the selection. */
export const frameRequests = signal(0);

export function requestFrame(): void {
  frameRequests.value++;
}

export function isShown(title: string): boolean {
  return !hiddenInView.value.includes(title);
}

export function toggleShown(title: string): void {
  const others = hiddenInView.value.filter((hidden) => hidden !== title);
  hiddenInView.value = isShown(title) ? [...others, title] : others;
}
