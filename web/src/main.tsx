import "./base.css";
import "./ui/controls.css";
import { type JSX, render } from "preact";
import { Hierarchy } from "./panels/hierarchy/Hierarchy";
import { Properties } from "./panels/properties/Properties";
import { Notices } from "./panels/status/Notices";
import { StatusBar } from "./panels/status/StatusBar";
import { Toolbar } from "./panels/toolbar/Toolbar";
import { Viewport } from "./panels/viewport/Viewport";
import { handleShortcut } from "./shortcuts";

function App(): JSX.Element {
  return (
    <>
      <Toolbar />
      <main>
        <Hierarchy />
        <Viewport />
        <Properties />
        <Notices />
      </main>
      <StatusBar />
    </>
  );
}

addEventListener("keydown", handleShortcut);
render(<App />, document.body);
