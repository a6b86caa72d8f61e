// The panels that share the dock, and what lies between it and the viewport.
import type { ComponentType } from "preact";
import { Project } from "../panels/project/Project";

export interface DockPanel {
  title: string;
  /** Rendered only while it is in front, so a hidden panel need subscribe to nothing. */
  Panel: ComponentType;
  /** A count for the tab. It may read signals. */
  badge?(): number | string | undefined;
}

export const DOCK_PANELS: DockPanel[] = [{ title: "Project", Panel: Project }];

export const UNDER_VIEWPORT: ComponentType[] = [];
