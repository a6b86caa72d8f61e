import type { JSX } from "preact";
import { dockHeight, dockOpen, dockPanel, showPanel } from "../state/layout";
import { IconButton } from "../ui/Icon";
import { Splitter } from "../ui/Splitter";
import { Tabs } from "../ui/Tabs";
import { DOCK_PANELS } from "./panels";

const HEIGHT_MIN = 100;

export function Dock(): JSX.Element {
  const chosen = DOCK_PANELS.find(({ title }) => title === dockPanel.value) ?? DOCK_PANELS[0];
  const front = dockOpen.value ? chosen : undefined;
  return (
    <>
      {front && <Splitter label="Dock height" side="bottom" size={dockHeight} min={HEIGHT_MIN} />}
      <DockBar current={front?.title ?? null} />
      {front && (
        <div
          key={front.title}
          class="dock-panel"
          role="tabpanel"
          aria-label={front.title}
          style={{ height: `${dockHeight.value}px` }}
        >
          <front.Panel />
        </div>
      )}
    </>
  );
}

function DockBar({ current }: { current: string | null }): JSX.Element {
  const tabs = DOCK_PANELS.map(({ title, badge }) => ({ title, badge: badge?.() }));
  return (
    <div class="dock-bar">
      <Tabs label="Panels" tabs={tabs} current={current} choose={showPanel} />
      <IconButton
        icon={current ? "down" : "up"}
        label={current ? "Hide the dock" : "Show the dock"}
        onClick={() => {
          dockOpen.value = !current;
        }}
      />
    </div>
  );
}
