// How the page is divided.
import { preference } from "./preferences";

const share = (whole: number, part: number, min: number, max: number): number =>
  Math.round(Math.min(max, Math.max(min, whole * part)));

export const hierarchyWidth = preference("hierarchy-width", share(innerWidth, 0.18, 180, 280));
/** In a narrow window, where the hierarchy lies above the properties. */
export const hierarchyHeight = preference("hierarchy-height", share(innerHeight, 0.32, 160, 360));
export const propertiesWidth = preference("properties-width", share(innerWidth, 0.3, 380, 480));
export const dockHeight = preference("dock-height", share(innerHeight, 0.24, 180, 280));
export const dockOpen = preference("dock-open", innerHeight >= 700);
/** The title of the dock's panel that is in front. */
export const dockPanel = preference("dock-panel", "Project");

export function showPanel(title: string): void {
  dockPanel.value = title;
  dockOpen.value = true;
}
