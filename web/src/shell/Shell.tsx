// Where each panel sits on the page.
import type { JSX } from "preact";
import { SignedOut } from "../panels/access/Access";
import { Hierarchy } from "../panels/hierarchy/Hierarchy";
import { Properties } from "../panels/properties/Properties";
import { Notices } from "../panels/status/Notices";
import { StatusBar } from "../panels/status/StatusBar";
import { Toolbar } from "../panels/toolbar/Toolbar";
import { Viewport } from "../panels/viewport/Viewport";
import { signedOut } from "../state/access";
import { hierarchyHeight, hierarchyWidth, propertiesWidth } from "../state/layout";
import { MenuLayer } from "../ui/Menu";
import { Splitter } from "../ui/Splitter";
import { Dock } from "./Dock";
import { Help } from "./Help";
import { UNDER_VIEWPORT } from "./panels";
import "./shell.css";

export function Shell(): JSX.Element {
  if (signedOut.value) return <SignedOut />;
  const sizes = {
    "--hierarchy-width": `${hierarchyWidth.value}px`,
    "--hierarchy-height": `${hierarchyHeight.value}px`,
    "--properties-width": `${propertiesWidth.value}px`,
  };
  return (
    <>
      <Toolbar />
      <main style={sizes}>
        <Hierarchy />
        <Splitter label="Hierarchy height" side="top" size={hierarchyHeight} min={110} />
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
        <Properties />
      </main>
      <StatusBar />
      <Help />
      <MenuLayer />
    </>
  );
}
