// The panels that share the dock, and what lies between it and the viewport.
import type { ComponentType } from "preact";
import { Changes } from "../panels/changes/Changes";
import { Games, gamesBadge } from "../panels/games/Games";
import { Plots } from "../panels/plots/Plots";
import { countProblems, Problems } from "../panels/problems/Problems";
import { Project } from "../panels/project/Project";
import { Sound, soundBadge } from "../panels/sound/Sound";
import { Systems } from "../panels/systems/Systems";
import { Timeline } from "../panels/timeline/Timeline";
import { World } from "../panels/world/World";
import { conflicts } from "../state/conflicts";
import { plots } from "../state/plots";

export interface DockPanel {
  title: string;
  /** Rendered only while it is in front, so a hidden panel need subscribe to nothing. */
  Panel: ComponentType;
  /** A count for the tab. It may read signals. */
  badge?(): number | string | undefined;
}

export const DOCK_PANELS: DockPanel[] = [
  { title: "Project", Panel: Project },
  { title: "Changes", Panel: Changes, badge: () => conflicts.value?.total },
  { title: "World", Panel: World },
  { title: "Systems", Panel: Systems },
  { title: "Plots", Panel: Plots, badge: () => plots.value.length },
  { title: "Sound", Panel: Sound, badge: soundBadge },
  { title: "Games", Panel: Games, badge: gamesBadge },
  { title: "Problems", Panel: Problems, badge: countProblems },
];

export const UNDER_VIEWPORT: ComponentType[] = [Timeline];
