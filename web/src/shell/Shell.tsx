// Where each panel sits on the page.
import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { Hierarchy } from "../panels/hierarchy/Hierarchy";
import { Properties } from "../panels/properties/Properties";
import { Notices } from "../panels/status/Notices";
import { StatusBar } from "../panels/status/StatusBar";
import { Toolbar } from "../panels/toolbar/Toolbar";
import { Viewport } from "../panels/viewport/Viewport";
import { hierarchyWidth, propertiesWidth } from "../state/layout";
import { MenuLayer } from "../ui/Menu";
import { Splitter } from "../ui/Splitter";
import { Dock } from "./Dock";
import { Help } from "./Help";
import { UNDER_VIEWPORT } from "./panels";
import "./shell.css";

export function Shell(): JSX.Element {
  return (
    <>
      <Toolbar />
      <main>
        <Side width={hierarchyWidth}>
          <Hierarchy />
        </Side>
        <Splitter label="Hierarchy width" side="left" size={hierarchyWidth} min={160} />
        <div class="middle">
          <div class="stage">
            <Viewport />
            <Notices />
          </div>
          {UNDER_VIEWPORT.map((Strip, at) => (
            <Strip key={at} />
          ))}
          <Dock />
        </div>
        <Splitter label="Properties width" side="right" size={propertiesWidth} min={320} />
        <Side width={propertiesWidth}>
          <Properties />
        </Side>
      </main>
      <StatusBar />
      <Help />
      <MenuLayer />
    </>
  );
}

function Side(props: { width: Signal<number>; children: ComponentChildren }): JSX.Element {
  return (
    <div class="side" style={{ width: `${props.width.value}px` }}>
      {props.children}
    </div>
  );
}
