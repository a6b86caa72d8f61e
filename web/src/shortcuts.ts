// The keys that work anywhere on the page.

import { isSpawned } from "./lib/guids";
import { attempt } from "./state/notices";
import { deleteObject, duplicateObject } from "./state/objects";
import { save } from "./state/scene";
import { select, selected } from "./state/selection";
import { requestFrame, type Tool, tool } from "./state/tools";
import { takeBack } from "./state/undo";
import { isTyping } from "./ui/keys";

const use = (name: Tool) => (): void => {
  tool.value = name;
};

const SHORTCUTS: Record<string, (id: string | null) => unknown> = {
  w: use("translate"),
  e: use("rotate"),
  r: use("scale"),
  f: requestFrame,
  escape: () => select(null),
  delete: (id) => id !== null && deleteObject(id),
  "ctrl+d": (id) => id !== null && !isSpawned(id) && duplicateObject(id),
  "ctrl+z": () => attempt("undo", takeBack("undo")),
  "ctrl+shift+z": () => attempt("redo", takeBack("redo")),
  "ctrl+y": () => attempt("redo", takeBack("redo")),
  "ctrl+s": () => {
    // Leaving a field commits what was typed in it, ahead of the save.
    const focused = document.activeElement;
    if (focused instanceof HTMLInputElement) {
      focused.blur();
      focused.focus();
    }
    attempt("save", save());
  },
};

export function handleShortcut(event: KeyboardEvent): void {
  // On keyboards for other scripts, go by the key's place.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
  const chord = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + key.toLowerCase();
  const shifted = event.shiftKey ? SHORTCUTS[chord.replace("+", "+shift+")] : undefined;
  const action = shifted ?? SHORTCUTS[chord];
  if (!action || event.altKey || event.defaultPrevented) return;
  if (isTyping(event) && chord !== "ctrl+s") return;
  event.preventDefault();
  if (!event.repeat) action(selected.value);
}
