import "./theme.css";
import "./base.css";
import "./ui/controls.css";
import "./shortcuts";
import { render } from "preact";
import { Shell } from "./shell/Shell";
import { handleShortcut } from "./ui/shortcuts";

addEventListener("keydown", handleShortcut);
render(<Shell />, document.body);
