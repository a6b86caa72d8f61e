// Which view is in front, in the dock's panels that have several.
import { signal } from "@preact/signals";
import { showPanel } from "./layout";

export const CHANGES_VIEWS = ["Feed", "History", "Unsaved", "Conflicts"] as const;
export const WORLD_VIEWS = ["Archetypes", "Query"] as const;

export const changesView = signal<(typeof CHANGES_VIEWS)[number]>("Feed");
export const worldView = signal<(typeof WORLD_VIEWS)[number]>("Archetypes");

export function showChanges(view: typeof changesView.value): void {
  changesView.value = view;
  showPanel("Changes");
}
