// The viewport's keys and gestures, as `?` lists them.
import { flatView, localAxes, requestFrame, type Tool, tool } from "../../state/tools";
import { addShortcuts } from "../../ui/shortcuts";
import { toggle } from "./ViewTools";

const use = (name: Tool) => (): void => {
  tool.value = name;
};

addShortcuts("Viewport", [
  { keys: ["W"], does: "Move", run: use("translate") },
  { keys: ["E"], does: "Rotate", run: use("rotate") },
  { keys: ["R"], does: "Scale", run: use("scale") },
  { keys: ["X"], does: "Local or world axes", run: toggle(localAxes) },
  { keys: ["Ctrl+Drag"], does: "Snap a gizmo, or do not" },
  { keys: ["F"], does: "Frame the selection", run: requestFrame },
  { keys: ["2"], does: "2D or 3D", run: toggle(flatView) },
  { keys: ["Escape"], does: "Leave a scene's camera" },
  { keys: ["Drag"], does: "Select in a box; Shift adds" },
  { keys: ["Right-drag", "Alt+Drag"], does: "Orbit; Shift pans" },
  { keys: ["Middle-drag", "Arrows"], does: "Pan" },
]);
