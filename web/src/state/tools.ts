// How the viewport is being used.
import { computed, signal } from "@preact/signals";
import { playState } from "./play";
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
/** The entity whose camera the viewport looks through, and goes along with. */
export const riddenCamera = signal<string | null>(null);
/** The game is being played through one of its cameras. */
export const driving = computed(
  () =>
    riddenCamera.value !== null && playState.value === "playing" && viewedState.value === "live",
);
/** Whether the viewport's camera is what the game's streaming, LOD, lights and sound follow. */
export const actingAsViewer = signal(false);
/** What has been switched in the Show menu, by title. */
export const shownInView = preference<Record<string, boolean>>("shown-in-view", {});
/** Counts requests to frame the selection. */
export const frameRequests = signal(0);

export function requestFrame(): void {
  frameRequests.value++;
}

export function isShown(title: string, initial = true): boolean {
  const chosen = shownInView.value[title];
  return typeof chosen === "boolean" ? chosen : initial;
}

export function setShown(title: string, shown: boolean): void {
  shownInView.value = { ...shownInView.value, [title]: shown };
}
