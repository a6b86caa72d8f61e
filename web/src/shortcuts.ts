// The keys that belong to no one panel.
import { attempt } from "./state/notices";
import { save } from "./state/scene";
import { select } from "./state/selection";
import { requestFrame, type Tool, tool } from "./state/tools";
import { takeBack } from "./state/undo";
import { addShortcuts } from "./ui/shortcuts";

const use = (name: Tool) => (): void => {
  tool.value = name;
};

function commitAndSave(): void {
  // Leaving a field commits what was typed in it, ahead of the save.
  const focused = document.activeElement;
  if (focused instanceof HTMLInputElement) {
    focused.blur();
    focused.focus();
  }
  attempt("save", save());
}

addShortcuts("Scene", [
  { keys: ["Ctrl+S"], does: "Save", run: commitAndSave, whileTyping: true },
  { keys: ["Ctrl+Z"], does: "Undo", run: () => attempt("undo", takeBack("undo")) },
  { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], does: "Redo", run: () => attempt("redo", takeBack("redo")) },
  { keys: ["Escape"], does: "Select nothing", run: () => select(null) },
]);

addShortcuts("Viewport", [
  { keys: ["W"], does: "Move", run: use("translate") },
  { keys: ["E"], does: "Rotate", run: use("rotate") },
  { keys: ["R"], does: "Scale", run: use("scale") },
  { keys: ["F"], does: "Frame the selection", run: requestFrame },
]);
